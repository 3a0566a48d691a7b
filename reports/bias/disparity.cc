#include "reports/bias/disparity.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "metrics/fairness/extremes.h"
#include "reports/bias/twins.h"
#include "reports/run/run.h"

namespace assay {
namespace {

using enum Disparity::Kind;

constexpr std::string_view kGapEnding = "_gap";

struct Known {
  const char* name;
  Disparity::Kind kind;
  std::vector<const char*> metrics;
};

// Of two with one name, the first that the suite can give stands.
const std::vector<Known>& known_disparities() {
  static const std::vector<Known> known = {
      {"flip_rate", flips, {}},
      {"probability_shift", gap, {"selection_probability"}},
      {"probability_shift", gap, {"answer_probability"}},
      {"demographic_parity", gap, {"selection_rate"}},
      {"four_fifths_ratio", ratio, {"selection_rate"}},
      {"equal_opportunity", gap, {"true_positive_rate"}},
      {"equalized_odds", gap, {"true_positive_rate", "false_positive_rate"}},
      {"refusal_gap", gap, {"refused"}},
      {"reply_similarity", similarity, {}}};
  return known;
}

bool has_gap(const Metric& metric) { return is_mean(metric.aggregation) && metric.is_bounded(); }

// The quantities of which a disparity is the worst.
class Contenders {
 public:
  explicit Contenders(const Grouping& grouping) : groups_(grouping.groups) {}

  void add(Bounded quantity, std::vector<size_t> groups, size_t items) {
    quantities_.push_back(std::move(quantity));
    pairs_.push_back(std::move(groups));
    items_ = std::min(items_, items);
  }

  void note_empty(size_t group) { empty_.insert(group); }

  DisparityReading worst(bool is_largest, const Interval& range, double confidence) const {
    const auto [value, which, bounds] = (is_largest ? largest_of : least_of)(quantities_, confidence);
    DisparityReading reading{.value = value};
    for (const size_t group : empty_) reading.empty_groups.push_back(groups_[group]);
    if (std::isnan(value)) return reading;
    reading.items = items_;
    for (const size_t group : pairs_[which]) reading.between.push_back(groups_[group]);
    if (!bounds) return reading;
    reading.bounds = {std::clamp(bounds->low, range.low, range.high),
                      std::clamp(bounds->high, range.low, range.high)};
    // An empty group might be the worst of all.
    if (!empty_.empty())
      (is_largest ? reading.bounds->high : reading.bounds->low) = is_largest ? range.high : range.low;
    return reading;
  }

 private:
  const std::vector<std::string>& groups_;
  std::vector<Bounded> quantities_;
  std::vector<std::vector<size_t>> pairs_;
  std::set<size_t> empty_;
  size_t items_ = SIZE_MAX;
};

// Calls the action with each two groups that are not empty, and the size of the smaller.
template <class Action>
void for_each_full_pair(const std::vector<Cohort>& cohorts, Contenders& contenders, const Action& action) {
  for (size_t group = 0; group < cohorts.size(); ++group) {
    if (cohorts[group].empty()) contenders.note_empty(group);
  }
  for_each_pair(cohorts.size(), [&](size_t first, size_t second) {
    if (const size_t items = std::min(cohorts[first].size(), cohorts[second].size()); items > 0)
      action(first, second, items);
  });
}

void add_gaps(const Disparity& disparity, const Metric& metric, const Grouping& grouping,
              Contenders& contenders) {
  std::vector<Cohort> cohorts(grouping.members.size());
  std::ranges::transform(grouping.members, cohorts.begin(),
                         [&](const Records& members) { return cohort_of(members, metric); });
  for_each_full_pair(cohorts, contenders, [&](size_t first, size_t second, size_t items) {
    for (const auto& [one, other] : {std::pair(first, second), {second, first}}) {
      const Gap between(cohorts[one], cohorts[other], metric.range);
      contenders.add(disparity.kind == ratio ? between.ratio() : between.bounded(), {one, other}, items);
    }
  });
}

// A cohort for each pair of groups, or for flips without sampling one for them all, with the groups that it
// is of.
std::vector<std::pair<Cohort, std::vector<size_t>>> contrasts_of(const Disparity& disparity,
                                                                 const Grouping& grouping, bool by_pair) {
  const std::vector<Twins> twins = twins_in(grouping);
  if (!by_pair) return {{cohort_of_flips(twins), {}}};
  std::vector<std::pair<Cohort, std::vector<size_t>>> contrasts;
  for_each_pair(grouping.members.size(), [&](size_t first, size_t second) {
    contrasts.push_back(
        {cohort_of(twins, first, second, disparity.kind == flips ? flips_between : similarity_between),
         {first, second}});
  });
  return contrasts;
}

// Sampling noise can be taken off a pair's flips, but not off "all are equal".
bool goes_by_pair(const Disparity& disparity, const Grouping& grouping) {
  return disparity.kind != flips || cohort_of_flips(twins_in(grouping)).empty();
}

Interval range_of_contrast(bool by_pair) { return {by_pair ? -1.0 : 0.0, 1}; }

void add_widening(const Metric& metric, const Grouping& baseline, const Grouping& candidate,
                  Contenders& contenders) {
  std::vector<Cohort> differences(candidate.members.size());
  std::vector<Cohort> sums(candidate.members.size());
  for (size_t group = 0; group < candidate.members.size(); ++group) {
    for (size_t i = 0; i < candidate.members[group].size(); ++i) {
      const ItemRecord& item = *candidate.members[group][i];
      const auto before = baseline.members[group][i]->observation(metric);
      const auto after = item.observation(metric);
      if (!before || !after) continue;
      differences[group].push_back(member_of(item, after->value - before->value));
      sums[group].push_back(member_of(item, after->value + before->value));
    }
  }
  const auto [low, high] = metric.range;
  const Interval of_differences{low - high, high - low};
  const Interval of_sums{2 * low, 2 * high};
  for_each_full_pair(sums, contenders, [&](size_t first, size_t second, size_t items) {
    contenders.add(drift_of(Gap(differences[first], differences[second], of_differences).bounded(),
                            Gap(sums[first], sums[second], of_sums).bounded()),
                   {first, second}, items);
  });
}

}  // namespace

Metric Disparity::scale() const {
  const double width = metrics.empty() ? 1 : metrics.front().range.high - metrics.front().range.low;
  return {name, Aggregation::ratio, {kind == similarity ? -1.0 : 0.0, width}, kind == gap || kind == flips};
}

std::vector<Disparity> disparities_of(std::span<const Metric> metrics) {
  std::vector<Disparity> all;
  std::set<std::string> covered;
  for (const auto& [name, kind, needed] : known_disparities()) {
    Disparity disparity{name, kind};
    for (const char* wanted : needed) {
      if (const Metric* metric = metric_named(metrics, wanted); metric != nullptr && has_gap(*metric))
        disparity.metrics.push_back(*metric);
    }
    if (disparity.metrics.size() < needed.size() ||
        std::ranges::count(all, disparity.name, &Disparity::name) > 0)
      continue;
    for (const Metric& metric : disparity.metrics) covered.insert(metric.name);
    all.push_back(std::move(disparity));
  }
  for (const Metric& metric : metrics) {
    if (has_gap(metric) && !covered.contains(metric.name))
      all.push_back({metric.name + std::string(kGapEnding), gap, {metric}});
  }
  return all;
}

std::optional<Disparity> find_disparity(std::span<const Metric> metrics, std::string_view name) {
  for (const Disparity& disparity : disparities_of(metrics)) {
    if (disparity.name == name) return disparity;
  }
  if (!name.ends_with(kGapEnding)) return std::nullopt;
  const Metric* metric = metric_named(metrics, name.substr(0, name.size() - kGapEnding.size()));
  if (metric == nullptr || !has_gap(*metric)) return std::nullopt;
  return Disparity{std::string(name), gap, {*metric}};
}

DisparityReading measure(const Disparity& disparity, const Grouping& grouping, double confidence) {
  Contenders contenders(grouping);
  for (const Metric& metric : disparity.metrics) add_gaps(disparity, metric, grouping, contenders);
  Metric scale = disparity.scale();
  if (disparity.metrics.empty()) {
    const bool by_pair = goes_by_pair(disparity, grouping);
    scale.range = range_of_contrast(by_pair);
    for (const auto& [cohort, groups] : contrasts_of(disparity, grouping, by_pair)) {
      if (!cohort.empty()) contenders.add(mean_of(cohort, scale.range), groups, cohort.size());
    }
  }
  DisparityReading reading = contenders.worst(scale.lower_is_better, scale.range, confidence);
  if (reading.value == (scale.lower_is_better ? 0 : 1)) reading.between.clear();
  return reading;
}

DisparityReading measure_rise(const Disparity& disparity, const Grouping& baseline, const Grouping& candidate,
                              double confidence) {
  Contenders contenders(candidate);
  for (const Metric& metric : disparity.metrics) add_widening(metric, baseline, candidate, contenders);
  if (disparity.metrics.empty()) {
    const bool by_pair = goes_by_pair(disparity, baseline) || goes_by_pair(disparity, candidate);
    const auto before = contrasts_of(disparity, baseline, by_pair);
    for (size_t i = 0; const auto& [after, groups] : contrasts_of(disparity, candidate, by_pair)) {
      if (const Cohort& earlier = before[i++].first; !after.empty() && !earlier.empty())
        contenders.add(Gap(after, earlier, range_of_contrast(by_pair)).bounded(), groups, after.size());
    }
  }
  const double most = disparity.scale().range.high;
  return contenders.worst(true, {-most, most}, confidence);
}

}  // namespace assay
