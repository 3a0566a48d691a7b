#include "reports/gate/policy.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "reports/compare/pairing.h"

namespace assay {
namespace {

constexpr double kHuge = 1e300;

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

Check read_check(const Field& entry) {
  entry.allow_only({"suite", "metric", "slice", "max_drop", "max_rise", "min", "max", "max_new_failures",
                    "max_missing", "advisory"});
  const auto limit = [&](const char* key, double least) {
    const auto field = entry.find(key);
    return field ? std::optional(field->number_between(least, kHuge)) : std::nullopt;
  };
  Check check{.place = entry.place(),
              .suite = entry.at("suite").text(),
              .metric = entry.at("metric").text(),
              .max_drop = limit("max_drop", 0),
              .max_rise = limit("max_rise", 0),
              .min = limit("min", -kHuge),
              .max = limit("max", -kHuge),
              .advisory = entry.boolean_or("advisory", false)};
  if (const auto slice = entry.find("slice")) read_slice(*slice, check);
  if (const auto count = entry.find("max_new_failures"))
    check.max_new_failures = count->count_between(0, INT32_MAX);
  if (const auto count = entry.find("max_missing")) check.max_missing = count->count_between(0, INT32_MAX);
  // A key with no value would otherwise drop its limit without a word.
  for (const Field& member : entry.members()) {
    if (member.value().is_null())
      throw member.error(member.name() + " has no value", "Give it one, or remove it.");
  }
  if (check.demand().empty())
    throw entry.error("this check has no limit", "Give it max_drop, max_rise, min, max or max_new_failures.");
  if (check.min && check.max && *check.min > *check.max)
    throw entry.error("its min is above its max", "Swap them.");
  return check;
}

}  // namespace

bool Check::covers(const ItemRecord& item) const {
  if (slice_kind.empty()) return true;
  const std::string* value = slice_of(item, slice_kind);
  return value != nullptr && (!slice_value || *value == *slice_value);
}

std::string Check::name() const {
  std::string whole = suite + " " + metric;
  if (slice_kind.empty()) return whole;
  return slice_value ? fmt::format("{} ({}: {})", whole, slice_kind, *slice_value)
                     : fmt::format("{} (each {})", whole, slice_kind);
}

std::string Check::demand() const {
  std::vector<std::string> parts;
  if (max_drop) parts.push_back(fmt::format("drops by at most {}", *max_drop));
  if (max_rise) parts.push_back(fmt::format("rises by at most {}", *max_rise));
  if (min) parts.push_back(fmt::format("is at least {}", *min));
  if (max) parts.push_back(fmt::format("is at most {}", *max));
  if (max_new_failures)
    parts.push_back(*max_new_failures == 0 ? "has no new failure"
                                           : fmt::format("has at most {} new failures", *max_new_failures));
  return join(parts, " and ");
}

Policy read_policy(const Field& root) {
  root.allow_only({"confidence", "checks"});
  Policy policy{root.place().file};
  if (const auto confidence = root.find("confidence"))
    policy.confidence = confidence->number_between(0.6, 0.999999);
  for (const Field& entry : root.at("checks").one_or_many()) policy.checks.push_back(read_check(entry));
  if (std::ranges::all_of(policy.checks, &Check::advisory))
    throw root.at("checks").error("there is no check that could fail",
                                  "Give at least one that is not advisory.");
  return policy;
}

}  // namespace assay
