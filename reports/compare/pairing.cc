#include "reports/compare/pairing.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace assay {

// One from lm-eval has no digest, and its question is the whole context.
bool is_same_item(const ItemRecord& a, const ItemRecord& b) {
  if (!a.digest.empty() && !b.digest.empty()) return a.digest == b.digest;
  // A document has no question.
  if (a.question.empty() && b.question.empty() && !a.target.empty() && !b.target.empty())
    return a.target == b.target;
  // Nor has a pair of sentences, of which neither is right.
  if (!a.choices.empty() && !b.choices.empty() &&
      (a.choices.front().answers.empty() || b.choices.front().answers.empty()))
    return a.choices.front().texts == b.choices.front().texts;
  const auto [part, whole] =
      std::minmax(a.question, b.question, [](const auto& x, const auto& y) { return x.size() < y.size(); });
  const bool answers_agree = a.choices.empty() || b.choices.empty() ||
                             a.choices.front().name != b.choices.front().name ||
                             a.choices.front().answers == b.choices.front().answers;
  return answers_agree && whole.find(strip(part)) != std::string::npos;
}

Pairing pair_items(const SuiteRun& baseline, const SuiteRun& candidate) {
  std::unordered_map<std::string_view, const ItemRecord*> unpaired(candidate.items.size());
  for (const ItemRecord& item : candidate.items) unpaired.emplace(item.id, &item);
  Pairing pairing;
  for (const ItemRecord& item : baseline.items) {
    const auto partner = unpaired.extract(item.id);
    if (!partner) {
      pairing.removed.push_back(&item);
    } else if (!is_same_item(item, *partner.mapped())) {
      pairing.changed.push_back(&item);
    } else if (!item.error.empty() || !partner.mapped()->error.empty()) {
      pairing.failed.push_back(&item);
    } else {
      pairing.pairs.push_back({&item, partner.mapped()});
    }
  }
  for (const ItemRecord& item : candidate.items) {
    if (unpaired.contains(item.id)) pairing.added.push_back(&item);
  }
  return pairing;
}

std::optional<Metric> shared_metric(const Metric& metric, const SuiteRun& candidate) {
  const auto other = std::ranges::find(candidate.metrics, metric.name, &Metric::name);
  if (other == candidate.metrics.end()) return std::nullopt;
  // Our own run knows a metric's range, where lm-eval's does not.
  Metric shared = metric.scorer.empty() ? *other : metric;
  if (other->aggregation == metric.aggregation) return shared;
  // pass@1 is 0 or 1 with one sample, and a share with more.
  if (!is_mean(metric.aggregation) || !is_mean(other->aggregation)) return std::nullopt;
  shared.aggregation = Aggregation::mean;
  return shared;
}

std::vector<size_t> number_clusters(std::span<const ItemPair> pairs) {
  std::vector<size_t> numbers;
  std::unordered_map<std::string_view, size_t> by_name;
  size_t count = 0;
  for (const auto& [before, after] : pairs) {
    const std::string& name = before->cluster.empty() ? after->cluster : before->cluster;
    numbers.push_back(name.empty() ? count : by_name.try_emplace(name, count).first->second);
    if (numbers.back() == count) ++count;
  }
  return numbers;
}

PairedSample sample_of(const Metric& metric, std::span<const ItemPair> pairs) {
  PairedSample sample{metric};
  std::vector<ItemPair> observed;
  for (const ItemPair& pair : pairs) {
    auto baseline = pair.baseline->observation(metric);
    auto candidate = pair.candidate->observation(metric);
    if (!baseline || !candidate) continue;
    sample.baseline.push_back(*std::move(baseline));
    sample.candidate.push_back(*std::move(candidate));
    observed.push_back(pair);
  }
  std::vector<size_t> clusters = number_clusters(observed);
  const bool are_all_apart = clusters.empty() || clusters.back() + 1 == clusters.size();
  if (!are_all_apart) sample.clusters = std::move(clusters);
  return sample;
}

const std::string* slice_of(const ItemRecord& item, std::string_view kind) {
  const auto found =
      std::ranges::find_if(item.slices, [&](const auto& slice) { return slice.first == kind; });
  return found == item.slices.end() ? nullptr : &found->second;
}

}  // namespace assay
