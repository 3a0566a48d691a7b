#pragma once

#include <span>
#include <string_view>

#include "reports/gate/verdict.h"

// How any kind of check turns bounds into a decision, and says why.
namespace assay {

struct Ruling {
  Decision decision;
  std::string reason;
  std::optional<size_t> items_needed;
};

// A quantity, and how well it is known.
struct Measurement {
  std::string fact;  // "The change is +0.0100"
  double estimate;
  std::optional<Interval> bounds;
  size_t count;
  std::optional<double> error;  // the estimate's; without it, the bounds' reach is taken to be all noise
  std::string_view counted = "items";
  int decimals = 4;
};

struct Limit {
  double border;
  bool is_floor;
  std::string name;  // "the allowed drop of 0.01"
};

// A check's `min` and `max`, its `min_ratio` and `max_ratio`, and its `max_drop` and `max_rise`.
std::vector<Limit> limits_on_value(const Check& check);
std::vector<Limit> limits_on_ratio(const Check& check);
std::vector<Limit> limits_on_change(const Check& check);

Ruling rule(const Measurement& reading, const Limit& limit, double confidence);

// The worst of at least one stands, with its reason.
void settle(Finding& finding, std::span<const Ruling> rulings);

Finding without_evidence(std::string reason);

}  // namespace assay
