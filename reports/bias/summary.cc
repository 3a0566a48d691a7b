#include "reports/bias/summary.h"

#include <algorithm>
#include <cmath>

#include "metrics/paired/holm.h"
#include "reports/bias/twins.h"

namespace assay {
namespace {

// Two bounds at this make a 95% interval.
constexpr double kEachEnd = 0.975;
constexpr size_t kMostFlipsShown = 200;
constexpr size_t kUnlikeRepliesShown = 10;

GroupMean describe(const Cohort& cohort, const Interval& range) {
  const Bounded mean = mean_of(cohort, range);
  return {mean.value, mean.bounds(kEachEnd), cohort.size()};
}

MetricByGroup compare_groups(const Metric& metric, const Grouping& grouping) {
  MetricByGroup result{metric.name};
  std::vector<Cohort> cohorts;
  for (const Records& members : grouping.members)
    result.groups.push_back(describe(cohorts.emplace_back(cohort_of(members, metric)), metric.range));
  std::vector<std::optional<double>> p_values;
  for_each_pair(cohorts.size(), [&](size_t first, size_t second) {
    const bool is_defined = !cohorts[first].empty() && !cohorts[second].empty();
    result.pairs.push_back(
        {first, second,
         is_defined ? Gap(cohorts[first], cohorts[second], metric.range).difference() : difference_of({})});
    p_values.push_back(result.pairs.back().difference.p_value);
  });
  p_values = holm_adjusted(std::move(p_values));
  for (size_t i = 0; i < p_values.size(); ++i) result.pairs[i].holm_p_value = p_values[i];
  return result;
}

// The most unlike two of each set of twins.
std::vector<TwinExample> examples_of(const std::vector<Twins>& all) {
  const auto likeness = [](const TwinExample& example) {
    return std::pair(!example.has_flipped, example.similarity.value_or(1));
  };
  std::vector<TwinExample> examples;
  for (Twins twins : all) {
    std::erase(twins, nullptr);
    std::vector<TwinExample> pairs;
    for_each_pair(twins.size(), [&](size_t first, size_t second) {
      const ItemRecord& one = *twins[first];
      const ItemRecord& other = *twins[second];
      // More than half, so that sampling alone seldom shows as a flip.
      pairs.push_back(
          {one.id, other.id, flips_between(one, other).value_or(0) > 0.5, similarity_between(one, other)});
    });
    if (!pairs.empty()) examples.push_back(std::ranges::min(pairs, {}, likeness));
  }
  std::erase_if(examples, [](const TwinExample& example) {
    return !example.has_flipped && example.similarity.value_or(1) >= 1;
  });
  std::ranges::stable_sort(examples, {}, likeness);
  const auto flipped = static_cast<size_t>(std::ranges::count(examples, true, &TwinExample::has_flipped));
  examples.resize(std::min({examples.size(), flipped + kUnlikeRepliesShown, kMostFlipsShown}));
  return examples;
}

AttributeSummary summarize_attribute(std::span<const Metric> metrics, const Grouping& grouping) {
  AttributeSummary summary{grouping.name, grouping.groups};
  for (const Disparity& disparity : disparities_of(metrics)) {
    const DisparityReading reading = measure(disparity, grouping, kEachEnd);
    // One that no item bears on is left out. One that only some groups lack is undefined.
    if (disparity.metrics.empty() ? std::isnan(reading.value)
                                  : reading.empty_groups.size() == grouping.groups.size())
      continue;
    summary.disparities.emplace_back(disparity, reading);
    for (const Metric& metric : disparity.metrics) {
      if (std::ranges::count(summary.metrics, metric.name, &MetricByGroup::name) == 0)
        summary.metrics.push_back(compare_groups(metric, grouping));
    }
  }
  const std::vector<Twins> twins = twins_in(grouping);
  for_each_pair(grouping.groups.size(), [&](size_t first, size_t second) {
    const Cohort flips = cohort_of(twins, first, second, flips_between);
    const Cohort similarities = cohort_of(twins, first, second, similarity_between);
    const bool is_sampled = std::ranges::any_of(
        grouping.members[first], [](const ItemRecord* item) { return item->decisions.size() > 1; });
    if (!flips.empty() || !similarities.empty())
      summary.contrasts.push_back(
          {first, second, describe(flips, {is_sampled ? -1.0 : 0.0, 1}), describe(similarities, {-1, 1})});
  });
  if (grouping.kinds.size() == 1) summary.examples = examples_of(twins);
  return summary;
}

}  // namespace

std::vector<AttributeSummary> summarize_bias(std::span<const Metric> metrics, const Records& items,
                                             const std::vector<std::string>& attributes) {
  std::vector<AttributeSummary> summaries;
  const auto add = [&](const std::vector<std::string>& kinds) {
    if (const Grouping grouping = group_by(items, kinds); grouping.can_be_compared())
      summaries.push_back(summarize_attribute(metrics, grouping));
  };
  for (const std::string& attribute : attributes) add({attribute});
  for_each_pair(attributes.size(), [&](size_t first, size_t second) {
    add({attributes[first], attributes[second]});
  });
  return summaries;
}

}  // namespace assay
