#include "harness/run/scoring_pass.h"

#include <algorithm>

namespace assay {
namespace {

ItemRecord record_of_blocked(const Entry& entry) {
  ItemRecord record = entry.blank_record();
  record.problems = {"blocked"};
  for (const Metric& metric : std::span(entry.suite->metrics).first(entry.suite->scorers.size())) {
    if (const auto worst = worst_of(metric); worst && !record.is_exempt_from(metric))
      record.add(metric, *worst);
  }
  if (!record.set.empty()) record.decisions = {-1};  // unlike any choice
  entry.note_blocking(record, true);
  return record;
}

}  // namespace

ScoringPass::ScoringPass(const std::vector<const Entry*>& entries, LanguageModel& model) {
  if (const std::string reason = model.why_it_cannot_score(); !reason.empty()) {
    throw bad_input({"--model"}, entries.front()->suite->name + " is scored by log-likelihood, but " + reason,
                    "For multiple choice, add --generated-choices: the model then writes a letter, and the "
                    "scores get other names.");
  }
  std::vector<ScoreRequest> requests;
  for (const Entry* entry : entries) {
    const std::vector<ScoreRequest>& own = entry->item->requests;
    asker_of_.insert(asker_of_.end(), own.size(), askers_.size());
    askers_.push_back({entry, requests.size(), own.size()});
    requests.insert(requests.end(), own.begin(), own.end());
  }
  results_.resize(requests.size());
  stream_ = model.score(requests);
}

std::vector<ItemRecord> ScoringPass::take(std::chrono::milliseconds patience) {
  std::vector<ItemRecord> records;
  for (ScoreResult& result : stream_->take(patience)) {
    const size_t request = result.request;
    results_[request] = std::move(result);
    Asker& asker = askers_[asker_of_[request]];
    if (--asker.unanswered == 0) records.push_back(record_of(asker));
  }
  return records;
}

ItemRecord ScoringPass::record_of(const Asker& asker) const {
  const Item& item = *asker.entry->item;
  ItemRecord record = asker.entry->blank_record();
  Response response;
  for (const ScoreResult& result : std::span(results_).subspan(asker.first_request, item.requests.size())) {
    record.error = result.error;
    if (!record.error.empty()) return record;
    if (result.blocked) return record_of_blocked(*asker.entry);
    response.loglikelihoods.insert(response.loglikelihoods.end(), result.loglikelihoods.begin(),
                                   result.loglikelihoods.end());
    response.greedy &= std::ranges::all_of(result.greedy, std::identity());
    record.truncated |= result.truncated;
    if (result.split_join) record.problems = {"split_join"};
  }
  record.loglikelihoods = response.loglikelihoods;
  for (const ChoiceSet& set : item.choice_sets)
    record.choices.push_back({set.name, set.choices, set.answers});
  for (const MetricSpec& spec : asker.entry->suite->scorers) {
    if (const Metric metric = spec.metric(); !record.is_exempt_from(metric))
      record.add(metric, spec.scorer->score(item, spec.choice_set, response));
  }
  if (!item.set.empty() && !item.requests.front().rolling)
    record.decisions = {item.choice_sets.empty()
                            ? static_cast<int>(response.greedy)
                            : static_cast<int>(choice_made(item.choice_sets.front(), response))};
  asker.entry->note_blocking(record, false);
  return record;
}

}  // namespace assay
