#include "reports/gate/ruling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "metrics/distributions.h"

namespace assay {
namespace {

// Enough to settle it four times in five, if the true value is the estimate. Part of a bound's reach shrinks
// as the root of the items, and the rest, which is all of it where nothing flipped, as the items.
std::optional<size_t> items_to_settle(const Measurement& reading, const Interval& bounds, double border,
                                      double confidence) {
  const auto items = static_cast<double>(reading.count);
  const double gap = std::abs(reading.estimate - border);
  const double reach =
      reading.estimate > border ? reading.estimate - bounds.low : bounds.high - reading.estimate;
  const double z = normal_quantile(confidence);
  const double error = reading.error.value_or(reach / z);
  const double by_root = (z + normal_quantile(0.8)) * error;
  // A small sample's bounds are held in by the range, which a large one's are not.
  const double by_count = std::max(0.0, reach - z * error) * (1 + 4 / items);
  const double growth =
      std::pow((by_root + std::sqrt(by_root * by_root + 4 * gap * by_count)) / (2 * gap), 2);
  const double needed = items * std::max(growth, 1.1);
  if (!std::isfinite(needed) || needed > 1e8) return std::nullopt;
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(needed)) - 1));
  return static_cast<size_t>(std::ceil(needed / unit) * unit);
}

std::vector<Limit> limits_between(std::optional<double> least, std::optional<double> most) {
  std::vector<Limit> limits;
  if (least) limits.push_back({*least, true, fmt::format("the minimum of {}", *least)});
  if (most) limits.push_back({*most, false, fmt::format("the maximum of {}", *most)});
  return limits;
}

}  // namespace

std::vector<Limit> limits_on_value(const Check& check) { return limits_between(check.min, check.max); }

std::vector<Limit> limits_on_ratio(const Check& check) {
  return limits_between(check.min_ratio, check.max_ratio);
}

std::vector<Limit> limits_on_change(const Check& check) {
  std::vector<Limit> limits;
  if (check.max_drop)
    limits.push_back({-*check.max_drop, true, fmt::format("the allowed drop of {}", *check.max_drop)});
  if (check.max_rise)
    limits.push_back({*check.max_rise, false, fmt::format("the allowed rise of {}", *check.max_rise)});
  return limits;
}

Ruling rule(const Measurement& reading, const Limit& limit, double confidence) {
  const std::string& fact = reading.fact;
  if (!reading.bounds)
    return {Decision::inconclusive,
            fmt::format("{}, but there are too few {} for any bound.", fact,
                        reading.counted == "items" ? "items, or clusters," : reading.counted)};
  const auto text = [&](double value) { return fmt::format("{:.{}f}", value, reading.decimals); };
  const auto [low, high] = *reading.bounds;
  const double sign = limit.is_floor ? 1 : -1;
  const auto [worst, best] = limit.is_floor ? std::pair(low, high) : std::pair(high, low);
  if (sign * worst >= sign * limit.border)
    return {Decision::pass,
            fmt::format("{}, and at worst {}, which is within {}.", fact, text(worst), limit.name)};
  if (sign * best < sign * limit.border)
    return {Decision::fail,
            fmt::format("{}, and at best {}, which is beyond {}.", fact, text(best), limit.name)};
  if (!std::isfinite(high - low))
    return {Decision::inconclusive,
            fmt::format("{}, but there are too few {} to bound it.", fact, reading.counted)};
  const std::optional<size_t> needed = items_to_settle(reading, *reading.bounds, limit.border, confidence);
  return {
      Decision::inconclusive,
      fmt::format(
          "{}, but may be from {} to {}, on either side of {}. {}", fact, text(low), text(high), limit.name,
          needed ? fmt::format("About {} {} would settle it.", with_commas(static_cast<int64_t>(*needed)),
                               reading.counted)
                 : fmt::format("It is too close to the limit for more {} to settle it.", reading.counted)),
      needed};
}

void settle(Finding& finding, std::span<const Ruling> rulings) {
  const Ruling& worst = *std::ranges::max_element(rulings, {}, [](const Ruling& ruling) {
    return std::pair(ruling.decision, ruling.items_needed.value_or(SIZE_MAX));
  });
  finding.decision = worst.decision;
  finding.reason = worst.reason;
  finding.items_needed = worst.items_needed;
}

Finding without_evidence(std::string reason) {
  return {.reason = std::move(reason), .difference = difference_of({})};
}

}  // namespace assay
