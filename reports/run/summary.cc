#include "reports/run/summary.h"

#include <map>

#include "metrics/estimate.h"

namespace assay {
namespace {

using Items = std::vector<const ItemRecord*>;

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
    group.estimates.push_back(estimate(metric, strata));
  }
  return group;
}

const char* name_of(Aggregation aggregation) {
  switch (aggregation) {
    case Aggregation::proportion:
    case Aggregation::mean: break;
    case Aggregation::ratio: return "ratio";
    case Aggregation::bleu: return "bleu";
    case Aggregation::chrf: return "chrf";
    case Aggregation::perplexity: return "perplexity";
    case Aggregation::weighted_perplexity: return "weighted_perplexity";
    case Aggregation::bits_per_unit: return "bits_per_byte";
  }
  return "mean";
}

Value to_value(const Metric& metric, const Estimate& estimate, size_t items) {
  using enum Aggregation;
  const bool is_perplexity = metric.aggregation == perplexity || metric.aggregation == weighted_perplexity;
  const bool is_loss = is_perplexity || metric.aggregation == bits_per_unit;
  return Value::Map{
      {"value", estimate.value},
      {"stderr", estimate.standard_error ? Value(*estimate.standard_error) : Value()},
      {"ci95", estimate.ci95 ? Value(Value::List{estimate.ci95->low, estimate.ci95->high}) : Value()},
      {"direction", is_loss ? "lower" : "higher"},
      {"range", is_loss ? Value::List{is_perplexity ? 1 : 0, Value()}
                        : Value::List{metric.range.low, metric.range.high}},
      {"aggregation", name_of(metric.aggregation)},
      {"binary", metric.aggregation == proportion},
      {"items", items},
  };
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

SuiteSummary summarize(std::vector<Metric> metrics, std::span<const ItemRecord> items) {
  Items all;
  std::map<std::string, std::map<std::string, Items>> slices;
  for (const ItemRecord& item : items) {
    all.push_back(&item);
    for (const auto& [slicing, value] : item.slices) slices[slicing][value].push_back(&item);
  }
  SuiteSummary summary{.whole = summarize_group(items.front().suite, metrics, all)};
  for (const auto& [name, groups] : slices) {
    Slicing& slicing = summary.slicings.emplace_back(Slicing{name});
    for (const auto& [value, members] : groups)
      slicing.groups.push_back(summarize_group(value, metrics, members));
  }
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
  return entry;
}

}  // namespace assay
