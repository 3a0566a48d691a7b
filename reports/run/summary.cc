#include "reports/run/summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "metrics/estimate.h"

namespace assay {
namespace {

using Items = std::vector<const ItemRecord*>;

// The standard error stays lm-eval's, which knows of no clusters.
void widen_for_clusters(Estimate& estimate, const Metric& metric, const Items& items) {
  if (!estimate.ci95 || items.front()->cluster.empty() ||
      (!is_mean(metric.aggregation) && metric.aggregation != Aggregation::ratio))
    return;
  std::map<std::string_view, Observation> sums;
  for (const ItemRecord* item : items) {
    const auto observation = item->observation(metric);
    if (!observation) continue;
    Observation& sum = sums.try_emplace(item->cluster, Observation{0, 0}).first->second;
    sum = {sum.value + observation->value, sum.weight + observation->weight};
  }
  Stratum clusters;
  for (const auto& [name, sum] : sums) clusters.push_back(sum);
  if (const auto wide = clustered_interval(metric, clusters)) {
    estimate.ci95 = {std::min(estimate.ci95->low, wide->low), std::max(estimate.ci95->high, wide->high)};
  } else if (metric.neutral) {
    estimate.ci95.reset();  // one template says nothing of a model's bias
  }
}

Group summarize_group(std::string name, const std::vector<Metric>& metrics, const Items& items) {
  Group group{std::move(name), items.size()};
  std::map<std::string, Items> subsets;
  for (const ItemRecord* item : items) {
    subsets[item->subset].push_back(item);
    if (item->truncated) ++group.truncated;
    if (!item->error.empty()) ++group.errors;
    for (const std::string& problem : item->problems) ++group.problems[problem];
  }
  for (const Metric& metric : metrics) {
    std::vector<Stratum> strata;
    size_t& scored = group.scored.emplace_back();
    for (const auto& [subset, members] : subsets) {
      Stratum stratum;
      for (const ItemRecord* item : members) {
        if (auto observation = item->observation(metric)) stratum.push_back(*std::move(observation));
      }
      scored += stratum.size();
      if (!stratum.empty()) strata.push_back(std::move(stratum));
    }
    widen_for_clusters(group.estimates.emplace_back(estimate(metric, strata)), metric, items);
  }
  return group;
}

// In the order of `Aggregation`. A proportion is written as a mean that is binary.
constexpr std::array kAggregationNames = {
    "mean", "mean", "ratio", "perplexity", "weighted_perplexity", "bits_per_byte", "bleu", "chrf"};

Value to_value(const Metric& metric, const Estimate& estimate, size_t items) {
  using enum Aggregation;
  const bool is_perplexity = metric.aggregation == perplexity || metric.aggregation == weighted_perplexity;

  Value::Map entry = {
      {"value", estimate.value},
      {"stderr", assay::to_value(estimate.standard_error)},
      {"ci95", assay::to_value(estimate.ci95)},
      {"direction", metric.direction()},
      {"range",
       is_loss(metric.aggregation)
           ? Value::List{is_perplexity ? 1 : 0, Value()}
           : Value::List{metric.range.low, metric.is_bounded() ? Value(metric.range.high) : Value()}},
      {"aggregation", kAggregationNames[static_cast<size_t>(metric.aggregation)]},
      {"binary", metric.aggregation == proportion},
      {"scorer", metric.scorer},
      {"items", items},
  };
  if (metric.neutral) entry.emplace_back("neutral", *metric.neutral);
  return entry;
}

Value::Map to_value(const std::vector<Metric>& metrics, const Group& group) {
  Value::Map by_name;
  for (size_t i = 0; i < metrics.size(); ++i)
    by_name.emplace_back(metrics[i].name, to_value(metrics[i], group.estimates[i], group.scored[i]));
  return {{"items", group.items},
          {"truncated", group.truncated},
          {"errors", group.errors},
          {"problems", Value::Map(group.problems.begin(), group.problems.end())},
          {"metrics", std::move(by_name)}};
}

}  // namespace

Value to_value(std::optional<double> number) { return number ? Value(*number) : Value(); }

Value to_value(const std::optional<Interval>& interval) {
  return interval ? Value(Value::List{interval->low, interval->high}) : Value();
}

SuiteSummary summarize(std::string suite, std::vector<Metric> metrics, std::span<const ItemRecord> items,
                       const std::vector<std::string>& attributes) {
  Items all;
  std::map<std::string, std::map<std::string, Items>> slices;
  for (const ItemRecord& item : items) {
    all.push_back(&item);
    for (const auto& [slicing, value] : item.slices) slices[slicing][value].push_back(&item);
  }
  SuiteSummary summary{.whole = summarize_group(std::move(suite), metrics, all)};
  for (const auto& [name, groups] : slices) {
    Slicing& slicing = summary.slicings.emplace_back(Slicing{name});
    for (const auto& [value, members] : groups)
      slicing.groups.push_back(summarize_group(value, metrics, members));
  }
  summary.bias = summarize_bias(metrics, all, attributes);
  summary.metrics = std::move(metrics);
  return summary;
}

Value::Map to_value(const SuiteSummary& summary) {
  Value::Map slices;
  for (const Slicing& slicing : summary.slicings) {
    Value::Map groups;
    for (const Group& group : slicing.groups)
      groups.emplace_back(group.name, to_value(summary.metrics, group));
    slices.emplace_back(slicing.name, std::move(groups));
  }
  Value::Map entry = to_value(summary.metrics, summary.whole);
  entry.emplace_back("slices", std::move(slices));
  if (!summary.bias.empty()) entry.emplace_back("bias", to_value(summary.bias));
  return entry;
}

Metric read_metric(const Field& entry) {
  auto aggregation = static_cast<Aggregation>(
      entry.at("aggregation").one_of({kAggregationNames.begin(), kAggregationNames.end()}));
  if (is_mean(aggregation))
    aggregation = entry.at("binary").boolean() ? Aggregation::proportion : Aggregation::mean;
  Metric metric{entry.key(),
                aggregation,
                {0, 1},
                entry.at("direction").one_of({"higher", "lower", "neutral"}) == 1,
                entry.at("scorer").text()};
  if (const std::vector<Field> range = entry.at("range").items(); !is_loss(aggregation) && range.size() == 2)
    metric.range = {range[0].number(), range[1].value().is_null() ? HUGE_VAL : range[1].number()};
  if (const auto neutral = entry.find("neutral")) metric.neutral = neutral->number();
  return metric;
}

}  // namespace assay
