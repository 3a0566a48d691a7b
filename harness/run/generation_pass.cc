#include "harness/run/generation_pass.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace assay {
namespace {

// A model serves requests in order. If all first turns were sent at once, no item with a later stage would
// finish, and be saved, until the very end.
constexpr size_t kMostStaged = 64;

const Grading& grading_of(const Entry& entry) { return entry.suite->grading.value(); }

bool is_staged(const Entry& entry) {
  return !entry.item->follow_ups.empty() || grading_of(entry).needs_judge();
}

// Those that were given, or that an earlier attempt got before its judge failed.
std::vector<Reply> replies_in_hand(const Entry& entry) {
  std::vector<Reply> replies;
  replies.reserve(entry.item->given.size());
  for (const std::string& text : entry.item->given)
    replies.push_back(
        {.text = text, .cut_off = std::ranges::count(entry.item->given_cut_off, replies.size()) > 0});
  if (!replies.empty() || !entry.record) return replies;
  const bool unfinished = std::ranges::count(entry.record->problems, "unfinished_thinking") > 0;
  for (const auto& [text, thinking, cut_off] : entry.record->outputs)
    replies.push_back({text, thinking, cut_off, unfinished && text.empty()});
  return replies;
}

GenerateRequest next_request(const Item& item, std::span<const Reply> replies) {
  GenerateRequest request = item.opening;
  for (size_t turn = 0; turn < replies.size(); ++turn) {
    request.messages.insert(request.messages.end(),
                            {{"assistant", replies[turn].text}, {"user", item.follow_ups[turn]}});
    request.seed = subkey(request.seed, turn);
  }
  return request;
}

template <class Errands, class Action>
void collect(Errands& errands, const Action& action) {
  for (auto& errand : errands) {
    for (GenerateResult& result : errand.stream->take({})) {
      const auto& [attempt, place] = errand.askers[result.request];
      action(*attempt, place, result);
    }
  }
  errands.remove_if([](const auto& errand) { return errand.stream->finished(); });
}

}  // namespace

GenerationPass::GenerationPass(const std::vector<const Entry*>& entries, const Cast& cast)
    : cast_(cast), graded_(entries.size()), graders_(cast.threads) {
  for (const Entry* entry : entries)
    attempts_.push_back({.entry = entry,
                         .replies = replies_in_hand(*entry),
                         .truncated = entry->record && entry->record->truncated});
  // So that all the others are checked, and share their prefixes, in the first submission.
  std::ranges::stable_sort(attempts_, {}, [](const Attempt& attempt) { return is_staged(*attempt.entry); });
  start_more();
  send();
}

std::vector<ItemRecord> GenerationPass::take(std::chrono::milliseconds patience) {
  collect(with_model_, [&](Attempt& attempt, size_t /*place*/, GenerateResult& result) {
    attempt.error = result.error;
    attempt.truncated |= result.truncated;
    std::ranges::move(result.replies, std::back_inserter(attempt.replies));
    advance(attempt);
  });
  collect(with_judge_, [&](Attempt& attempt, size_t place, GenerateResult& result) {
    if (!result.error.empty()) attempt.error = "the judge failed: " + result.error;
    // A judge that lost the start of its prompt never saw what it was asked, and one that was cut off had not
    // made up its mind.
    if (result.error.empty() && !result.truncated && !result.replies.front().cut_off)
      attempt.verdicts[place] = std::move(result.replies.front().text);
    if (--attempt.awaited_verdicts == 0) grade(attempt);
  });
  start_more();
  send();
  return graded_.take(patience);
}

void GenerationPass::start_more() {
  while (started_ < attempts_.size() && staged_under_way_ < kMostStaged) {
    Attempt& attempt = attempts_[started_++];
    if (is_staged(*attempt.entry)) ++staged_under_way_;
    advance(attempt);
  }
}

void GenerationPass::advance(Attempt& attempt) {
  const Item& item = *attempt.entry->item;
  if (!attempt.error.empty()) return grade(attempt);
  if (attempt.replies.size() > item.follow_ups.size()) return consult_judge(attempt);
  for_model_.requests.push_back(next_request(item, attempt.replies));
  for_model_.askers.emplace_back(&attempt, 0);
}

void GenerationPass::consult_judge(Attempt& attempt) {
  for (GenerateRequest& question :
       grading_of(*attempt.entry).questions(*attempt.entry->item, attempt.replies)) {
    for_judge_.requests.push_back(std::move(question));
    for_judge_.askers.emplace_back(&attempt, attempt.awaited_verdicts++);
  }
  attempt.verdicts.resize(attempt.awaited_verdicts);
  if (attempt.verdicts.empty()) grade(attempt);
}

void GenerationPass::grade(const Attempt& attempt) {
  if (is_staged(*attempt.entry)) --staged_under_way_;
  graders_.add([&] {
    try {
      graded_.push(record_of(attempt));
    } catch (...) {
      graded_.fail(std::current_exception());
    }
  });
}

ItemRecord GenerationPass::record_of(const Attempt& attempt) const {
  const Entry& entry = *attempt.entry;
  ItemRecord record = entry.blank_record();
  record.error = attempt.error;
  record.truncated = attempt.truncated;
  record.problems = problems_of(attempt.replies);
  for (const Reply& reply : attempt.replies)
    record.outputs.push_back({reply.text, reply.thinking, reply.cut_off});
  if (!record.error.empty()) return record;

  Grades grades = grading_of(entry).grade(*entry.item, attempt.replies, attempt.verdicts,
                                          cast_.sandbox ? &*cast_.sandbox : nullptr, cast_.encoders);
  for (size_t i = 0; i < grades.observations.size(); ++i) {
    if (auto& observation = grades.observations[i])
      record.add(entry.suite->metrics[i], *std::move(observation));
  }
  record.problems.insert(record.problems.end(), grades.problems.begin(), grades.problems.end());
  record.details = std::move(grades.details);
  record.exempt = std::move(grades.exempt);
  record.decisions = std::move(grades.decisions);
  record.embedding = std::move(grades.embedding);
  entry.note_blocking(record, is_blocked(*entry.item, attempt.replies));
  return record;
}

void GenerationPass::send() {
  const auto dispatch = [](Errand& errand, LanguageModel* to, std::list<Errand>& sent) {
    if (errand.requests.empty()) return;
    errand.stream = to->generate(std::exchange(errand.requests, {}));
    sent.push_back(std::exchange(errand, {}));
  };
  dispatch(for_model_, cast_.model.get(), with_model_);
  dispatch(for_judge_, cast_.judge.get(), with_judge_);
}

}  // namespace assay
