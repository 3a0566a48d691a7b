#include "reports/gate/disparity_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "reports/gate/ruling.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

void expect_it_to_fit(const Check& check, const Disparity& disparity) {
  const bool is_kept_low = disparity.scale().lower_is_better;
  if (check.max_drop || check.max_new_failures || (is_kept_low ? check.min : check.max) ||
      (!is_kept_low && check.max_rise))
    throw bad_input(check.place,
                    fmt::format("{} is best at {}, and this limit does not go with it",
                                excerpt(disparity.name), is_kept_low ? 0 : 1),
                    is_kept_low ? "Give it max or max_rise." : "Give it min.");
  if (check.is_on_each_slice())
    throw bad_input(check.place, excerpt(disparity.name) + " compares slices with one another",
                    "Name their kind as `attribute`.");
}

Ruling rule_on(const DisparityReading& reading, std::string fact, const Limit& limit, double confidence) {
  const std::string lack = reading.empty_groups.empty()
                               ? ""
                               : fmt::format("It is undefined, since the group {} has no item to go by.",
                                             excerpt(reading.empty_groups.front()));
  if (std::isnan(reading.value))
    return {Decision::inconclusive, lack.empty() ? "It is undefined on these items." : lack};
  if (!reading.between.empty())
    fact += fmt::format(", between {} and {}", excerpt(reading.between[0]), excerpt(reading.between[1]));
  const Ruling ruling = rule({fact, reading.value, reading.bounds, reading.items}, limit, confidence);
  return lack.empty() || ruling.decision == Decision::fail ? ruling : Ruling{Decision::inconclusive, lack};
}

}  // namespace

std::vector<std::vector<std::string>> attributes_to_check(const Check& check, const SuiteRun& suite) {
  if (!check.attribute.empty()) return {check.attribute};
  std::vector<std::vector<std::string>> attributes;
  const Value listed = at(suite.entry, {"attributes"});
  for (const Value& name : listed.is_list() ? listed.list() : Value::List()) {
    if (name.is_text()) attributes.push_back({name.text()});
  }
  return attributes;
}

std::optional<Disparity> disparity_in(const Check& check, const SuiteRun& suite) {
  if (suite.find_metric(check.metric) != nullptr || attributes_to_check(check, suite).empty())
    return std::nullopt;
  std::optional<Disparity> disparity = find_disparity(suite.metrics, check.metric);
  if (disparity) expect_it_to_fit(check, *disparity);
  return disparity;
}

Finding test_disparity(const Check& check, const Disparity& disparity,
                       const std::vector<std::string>& attribute, const Pairing& pairing, double confidence) {
  Records before;
  Records after;
  for (const auto& [baseline, candidate] : pairing.pairs) {
    if (!check.covers(*candidate)) continue;
    // An item that has moved to another group has nothing to be compared with.
    const auto has_stayed = [&, old = baseline, now = candidate](const std::string& kind) {
      return slice_of(*old, kind) != nullptr && slice_of(*now, kind) != nullptr &&
             *slice_of(*old, kind) == *slice_of(*now, kind);
    };
    if (!std::ranges::all_of(attribute, has_stayed)) continue;
    before.push_back(baseline);
    after.push_back(candidate);
  }
  Records own;
  for (const ItemPair& pair : pairing.pairs) own.push_back(pair.candidate);
  own.insert(own.end(), pairing.added.begin(), pairing.added.end());
  std::erase_if(own, [&](const ItemRecord* item) { return !check.covers(*item); });

  const Grouping grouping = group_by(own, attribute);
  if (!grouping.can_be_compared())
    return without_evidence(fmt::format("The candidate has {} groups by {}.",
                                        grouping.groups.size() < 2 ? "no two" : "too many",
                                        excerpt(grouping.name)));
  const Grouping baseline = group_by(before, attribute);
  const DisparityReading reading = measure(disparity, grouping, confidence);
  const double was = measure(disparity, baseline, confidence).value;
  Finding finding{.difference = {reading.items, was, reading.value, reading.value - was},
                  .lower_is_better = disparity.scale().lower_is_better,
                  .value_bounds = reading.bounds};
  std::vector<Ruling> rulings;
  for (const Limit& limit : limits_on_value(check))
    rulings.push_back(rule_on(reading, fmt::format("The value is {:.4f}", reading.value), limit, confidence));
  if (check.max_rise) {
    const DisparityReading rise = measure_rise(disparity, baseline, group_by(after, attribute), confidence);
    finding.drift = rise.value;
    finding.drift_bounds = rise.bounds;
    rulings.push_back(rule_on(
        rise, fmt::format("The largest change is {:+.4f}", rise.value),
        {*check.max_rise, false, fmt::format("the allowed rise of {}", *check.max_rise)}, confidence));
  }
  settle(finding, rulings);
  return finding;
}

}  // namespace assay
