#include "reports/gate/policy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "reports/bias/grouping.h"
#include "reports/compare/pairing.h"
#include "reports/gate/drift_check.h"
#include "reports/gate/fidelity_check.h"
#include "reports/gate/timing_check.h"

namespace assay {
namespace {

void read_slice(const Field& slice, Check& check) {
  if (!slice.value().is_map()) {
    check.slice_kind = slice.text();
    return;
  }
  const std::vector<Field> members = slice.members();
  if (members.size() != 1)
    throw slice.error("a check takes one slice",
                      "Write it as {category: stem}, or as `category` for each in turn.");
  check.slice_kind = members[0].key();
  check.slice_value = members[0].text();
}

void read_subject(const Field& entry, const std::optional<Field>& loads, Check& check) {
  if (const auto figure = entry.find("bench")) {
    entry.allow_only({"bench", "load", "max_ratio", "min_ratio", "min", "max", "max_missing", "advisory"});
    const std::vector<std::string> figures = figures_to_check();
    check.kind = CheckKind::bench;
    check.metric = figures[figure->one_of(figures)];
    std::vector<std::string> names;
    for (const Field& load : loads ? loads->members() : std::vector<Field>()) names.push_back(load.key());
    const bool is_plain = names.size() == 1 && !entry.find("load");
    check.load = is_plain ? names[0]
                 : loads  ? names[entry.at("load").one_of(names)]
                          : entry.at("load").text();
  } else if (const auto metric = entry.find("fidelity")) {
    entry.allow_only({"fidelity", "min", "max", "advisory"});
    check.kind = CheckKind::fidelity;
    check.metric =
        kFidelityMetricNames[metric->one_of({kFidelityMetricNames.begin(), kFidelityMetricNames.end()})];
  } else if (const auto drifting = entry.find("drift")) {
    entry.allow_only({"drift", "max_drop", "max_rise", "max_ratio", "min_ratio", "min", "max", "advisory"});
    check.kind = CheckKind::drift;
    check.metric = kDriftFigureNames[drifting->one_of({kDriftFigureNames.begin(), kDriftFigureNames.end()})];
  } else {
    entry.allow_only({"suite", "bench", "fidelity", "drift", "metric", "slice", "attribute", "max_drop",
                      "max_rise", "min", "max", "max_new_failures", "max_missing", "advisory"});
    check.suite = entry.at("suite").text();
    check.metric = entry.at("metric").text();
    for (const Field& part :
         entry.find("attribute") ? entry.at("attribute").one_or_many() : std::vector<Field>())
      std::ranges::move(split(part.text(), kCrossing), std::back_inserter(check.attribute));
  }
}

Check read_check(const Field& entry, const std::optional<Field>& loads) {
  Check check{.place = entry.place()};
  // A key with no value would otherwise drop its limit without a word.
  for (const Field& member : entry.members()) {
    if (member.value().is_null())
      throw member.error(
          member.name() + " has no value",
          "Give it one, or remove it. A colon needs a space after it, and 0,05 is written 0.05.");
  }
  read_subject(entry, loads, check);
  const auto limit = [&](const char* key, double least) {
    const auto field = entry.find(key);
    return field ? std::optional(field->number_between(least, HUGE_VAL)) : std::nullopt;
  };
  check.max_drop = limit("max_drop", 0);
  check.max_rise = limit("max_rise", 0);
  check.max_ratio = limit("max_ratio", 0);
  check.min_ratio = limit("min_ratio", 0);
  check.min = limit("min", -HUGE_VAL);
  check.max = limit("max", -HUGE_VAL);
  check.advisory = entry.boolean_or("advisory", false);
  if (const auto slice = entry.find("slice")) read_slice(*slice, check);
  if (const auto count = entry.find("max_new_failures"))
    check.max_new_failures = count->count_between(0, INT32_MAX);
  if (const auto count = entry.find("max_missing")) check.max_missing = count->count_between(0, INT32_MAX);

  constexpr std::array kLimitsByKind = {"Give it max_drop, max_rise, min, max or max_new_failures.",
                                        "Give it max_ratio, min_ratio, min or max.", "Give it min or max."};
  if (!check.has_limit() && check.kind != CheckKind::drift)
    throw entry.error("this check has no limit", kLimitsByKind[static_cast<size_t>(check.kind)]);
  if (check.min.value_or(-HUGE_VAL) > check.max.value_or(HUGE_VAL) ||
      check.min_ratio > check.max_ratio.value_or(HUGE_VAL))
    throw entry.error("its min is above its max", "Swap them.");
  if (check.kind == CheckKind::bench) expect_it_to_fit_timings(check);
  if (check.kind == CheckKind::fidelity) expect_it_to_fit_fidelity(check);
  if (check.kind == CheckKind::drift) expect_it_to_fit_drift(check);
  return check;
}

}  // namespace

const char* name_of(CheckKind kind) {
  constexpr std::array kNames = {"suite", "bench", "fidelity", "drift"};
  return kNames[static_cast<size_t>(kind)];
}

const char* items_of(CheckKind kind) {
  constexpr std::array kNouns = {"items", "requests", "windows", "exchanges"};
  return kNouns[static_cast<size_t>(kind)];
}

bool Check::covers(const ItemRecord& item) const {
  if (slice_kind.empty()) return true;
  const std::string* value = slice_of(item, slice_kind);
  return value != nullptr && (!slice_value || *value == *slice_value);
}

std::string Check::subject() const {
  if (kind == CheckKind::fidelity || kind == CheckKind::drift) return name_of(kind);
  return kind == CheckKind::bench ? load : suite;
}

std::string Check::name() const {
  std::string whole = subject() + " " + metric;
  if (!attribute.empty()) whole += " by " + join(attribute, std::string(1, kCrossing));
  if (slice_kind.empty()) return whole;
  return slice_value ? fmt::format("{} ({}: {})", whole, slice_kind, *slice_value)
                     : fmt::format("{} (each {})", whole, slice_kind);
}

std::string Check::demand() const {
  if (kind == CheckKind::drift && !has_limit()) return "does not drift";
  std::vector<std::string> parts;
  if (neutral && (max_drop || max_rise))
    parts.push_back(fmt::format("moves at most {} further from {}",
                                std::min(max_drop.value_or(HUGE_VAL), max_rise.value_or(HUGE_VAL)),
                                *neutral));
  if (max_drop && !neutral) parts.push_back(fmt::format("drops by at most {}", *max_drop));
  if (max_rise && !neutral) parts.push_back(fmt::format("rises by at most {}", *max_rise));
  if (min_ratio) parts.push_back(fmt::format("is at least {} times the baseline's", *min_ratio));
  if (max_ratio) parts.push_back(fmt::format("is at most {} times the baseline's", *max_ratio));
  if (min) parts.push_back(fmt::format("is at least {}", *min));
  if (max) parts.push_back(fmt::format("is at most {}", *max));
  if (max_new_failures)
    parts.push_back(*max_new_failures == 0 ? "has no new failure"
                                           : fmt::format("has at most {} new failures", *max_new_failures));
  return join(parts, " and ");
}

bool Policy::has(CheckKind kind) const { return std::ranges::count(checks, kind, &Check::kind) > 0; }

bool Policy::has_only(CheckKind kind) const {
  return std::ranges::count(checks, kind, &Check::kind) == std::ssize(checks);
}

Policy read_policy(const Field& root) {
  std::vector<std::string> keys = {"confidence", "checks", "baseline", "candidate",
                                   "suites",     "loads",  "fidelity", "logs"};
  keys.insert(keys.end(), kSharedSettings.begin(), kSharedSettings.end());
  root.allow_only(keys);
  Policy policy{root.place().file};
  if (const auto confidence = root.find("confidence"))
    policy.confidence = confidence->number_between(0.6, 0.999999);
  for (const Field& entry : root.at("checks").one_or_many())
    policy.checks.push_back(read_check(entry, root.find("loads")));
  if (std::ranges::all_of(policy.checks, &Check::advisory))
    throw root.at("checks").error("there is no check that could fail",
                                  "Give at least one that is not advisory.");
  return policy;
}

}  // namespace assay
