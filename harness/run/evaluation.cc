#include "harness/run/evaluation.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/log.h"
#include "base/text.h"

namespace assay {

Evaluation::Evaluation(const std::vector<Suite>& suites, LanguageModel& model) : model_(model) {
  for (const Suite& suite : suites) {
    for (const Item& item : suite.items) entries_.push_back({&suite, &item});
  }
}

size_t Evaluation::restore(std::vector<ItemRecord> records) {
  std::map<std::pair<std::string_view, std::string_view>, Entry*> by_id;
  for (Entry& entry : entries_) by_id[{entry.suite->name, entry.item->id}] = &entry;
  for (ItemRecord& record : records) {
    const auto found = by_id.find({record.suite, record.id});
    if (found == by_id.end() || found->second->item->digest != record.digest) {
      throw bad_input(
          {"items.jsonl"},
          fmt::format("item {} of {} is not one of this run's", excerpt(record.id), excerpt(record.suite)),
          "Delete its line, or choose another --out.");
    }
    if (!found->second->record) ++done_;
    found->second->record = std::move(record);
  }
  return done_;
}

void Evaluation::submit() {
  std::vector<ScoreRequest> requests;
  for (Entry& entry : entries_) {
    if (entry.record) continue;
    entry.first_request = requests.size();
    entry.unanswered = entry.item->requests.size();
    requests.insert(requests.end(), entry.item->requests.begin(), entry.item->requests.end());
    askers_.resize(requests.size(), &entry);
  }
  results_.resize(requests.size());
  stream_ = model_.score(requests);
}

std::vector<ItemRecord> Evaluation::finish(const Sink& sink) {
  if (!stream_) submit();
  ProgressLine progress("Scoring");
  while (!stream_->finished()) {
    std::vector<ItemRecord> fresh;
    for (ScoreResult& result : stream_->take()) {
      const size_t request = result.request;
      results_[request] = std::move(result);
      Entry& entry = *askers_[request];
      if (--entry.unanswered > 0 || entry.record) continue;
      fresh.push_back(entry.record.emplace(record_of(entry)));
    }
    sink(fresh);
    done_ += fresh.size();
    // Tokens are a far steadier measure of the time left than items are.
    const Work work = model_.work();
    if (work.tokens_computed == 0) continue;
    progress.update(work.tokens_computed, std::max(work.tokens_planned, work.tokens_computed),
                    fmt::format("{} of {} items", done_, size()));
  }
  std::vector<ItemRecord> records;
  for (Entry& entry : entries_) records.push_back(std::move(entry.record).value());
  return records;
}

ItemRecord Evaluation::record_of(const Entry& entry) const {
  const Item& item = *entry.item;
  Response response;
  for (const ScoreResult& result : std::span(results_).subspan(entry.first_request, item.requests.size())) {
    response.loglikelihoods.insert(response.loglikelihoods.end(), result.loglikelihoods.begin(),
                                   result.loglikelihoods.end());
    response.greedy &= std::ranges::all_of(result.greedy, std::identity());
    response.truncated |= result.truncated;
  }

  ItemRecord record{.suite = entry.suite->name,
                    .id = item.id,
                    .digest = item.digest,
                    .subset = item.subset,
                    .slices = item.slices,
                    .question = item.question,
                    .target = item.target,
                    .truncated = response.truncated,
                    .loglikelihoods = response.loglikelihoods};
  for (const ChoiceSet& set : item.choice_sets)
    record.choices.push_back({set.name, set.choices, set.answers});
  for (const MetricSpec& metric : entry.suite->metrics) {
    const Observation observation = metric.scorer->score(item, metric.choice_set, response);
    if (is_mean(metric.scorer->aggregation)) {
      record.scores.emplace_back(metric.name, observation.value);
    } else {
      record.counts.emplace_back(metric.name, observation);
    }
  }
  return record;
}

}  // namespace assay
