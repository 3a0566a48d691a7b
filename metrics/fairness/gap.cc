#include "metrics/fairness/gap.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace assay {
namespace {

// One member for each set, with its mean, in the order in which they came.
Cohort by_set(const Cohort& cohort) {
  Cohort sets;
  std::vector<double> sizes;
  std::unordered_map<uint64_t, size_t> places;
  for (const Member& member : cohort) {
    const auto [place, is_new] = places.try_emplace(member.set, sets.size());
    if (is_new) {
      sets.push_back({member.set, member.cluster, 0});
      sizes.push_back(0);
    }
    sets[place->second].value += member.value;
    ++sizes[place->second];
  }
  for (size_t i = 0; i < sets.size(); ++i) sets[i].value /= sizes[i];
  return sets;
}

PairedSample sample_of(const Cohort& sets, const Interval& range) {
  const bool is_binary =
      range.low == 0 && range.high == 1 &&
      std::ranges::all_of(sets, [](const Member& set) { return set.value == 0 || set.value == 1; });
  PairedSample sample{
      {.aggregation = is_binary ? Aggregation::proportion : Aggregation::mean, .range = range}};
  sample.baseline.resize(sets.size());
  std::unordered_map<uint64_t, size_t> clusters;
  for (const Member& set : sets) {
    sample.candidate.push_back({set.value});
    sample.clusters.push_back(clusters.try_emplace(set.cluster, clusters.size()).first->second);
  }
  if (clusters.size() == sets.size()) sample.clusters.clear();
  return sample;
}

double mean_of(const PairedSample& sample) {
  double sum = 0;
  for (const Observation& item : sample.candidate) sum += item.value;
  return sum / static_cast<double>(sample.size());
}

PairedSample paired(PairedSample first, const PairedSample& second, double weight) {
  first.baseline = second.candidate;
  for (Observation& item : first.baseline) item.value *= weight;
  if (weight != 1 || second.metric.aggregation == Aggregation::mean)
    first.metric.aggregation = Aggregation::mean;
  return first;
}

// Where, between 0 and 1, a test stops holding.
template <class Test>
double border_of(const Test& holds) {
  constexpr int kHalvings = 16;
  Interval span{0, 1};
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (span.low + span.high) / 2;
    (holds(middle) ? span.low : span.high) = middle;
  }
  return span.high == 1 ? 1 : span.low;
}

}  // namespace

Bounded mean_of(const Cohort& cohort, const Interval& range) {
  const PairedSample sample = sample_of(by_set(cohort), range);
  return {mean_of(sample), [sample](double confidence) { return bounds_of_candidate(sample, confidence); }};
}

Gap::Gap(const Cohort& first, const Cohort& second, const Interval& range) {
  const Cohort ones = by_set(first);
  const Cohort others = by_set(second);
  std::unordered_map<uint64_t, double> partners;
  for (const Member& set : others) partners[set.set] = set.value;
  Cohort shared = ones;
  std::erase_if(shared, [&](const Member& set) { return !partners.contains(set.set); });
  is_matched_ = !shared.empty();
  first_ = sample_of(is_matched_ ? shared : ones, range);
  for (Member& set : shared) set.value = partners[set.set];
  second_ = sample_of(is_matched_ ? shared : others, range);
}

std::optional<Interval> Gap::bounds(double confidence, double weight) const {
  if (is_matched_) return bounds_of_difference(paired(first_, second_, weight), confidence);
  // Each side's own reach, added in quadrature, as in Zou and Donner's method.
  const auto one = bounds_of_candidate(first_, confidence);
  const auto other = bounds_of_candidate(second_, confidence);
  if (!one || !other) return std::nullopt;
  const double a = mean_of(first_);
  const double b = mean_of(second_);
  return Interval{a - weight * b - std::hypot(a - one->low, weight * (other->high - b)),
                  a - weight * b + std::hypot(one->high - a, weight * (b - other->low))};
}

Difference Gap::difference() const {
  if (is_matched_) return difference_of(paired(first_, second_, 1));
  Difference difference{std::min(first_.size(), second_.size()), mean_of(second_), mean_of(first_)};
  difference.delta = difference.candidate - difference.baseline;
  difference.ci95 = bounds(0.975);
  difference.method = "square and add";
  if (!difference.ci95) return difference;
  // The least two-sided error rate at which the interval leaves out 0. It is sought by its logarithm.
  const auto rate_at = [](double place) { return std::pow(1e-9, 1 - place); };
  difference.p_value = rate_at(border_of([&](double place) {
    const Interval interval = bounds(1 - rate_at(place) / 2).value_or(Interval());
    return interval.low <= 0 && interval.high >= 0;
  }));
  return difference;
}

Bounded Gap::bounded() const {
  return {mean_of(first_) - mean_of(second_),
          [gap = *this](double confidence) { return gap.bounds(confidence); }};
}

// As in Fieller's method, a ratio is ruled out if the first less that many times the second cannot be 0.
Bounded Gap::ratio() const {
  const double ratio = mean_of(first_) / mean_of(second_);
  const auto bounds = [gap = *this](double confidence) -> std::optional<Interval> {
    if (!gap.bounds(confidence)) return std::nullopt;
    const auto at = [&](double weight) { return gap.bounds(confidence, weight).value_or(Interval()); };
    return Interval{border_of([&](double weight) { return at(weight).low > 0; }),
                    border_of([&](double weight) { return at(weight).high >= 0; })};
  };
  return {ratio > 1 ? 1 : ratio, bounds};
}

}  // namespace assay
