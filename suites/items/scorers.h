#pragma once

#include <string_view>
#include <vector>

#include "metrics/metric.h"
#include "suites/items/item.h"

namespace assay {

// As in a `Metric`.
struct ScorerScale {
  Interval range = {0, 1};
  bool lower_is_better = false;
  std::optional<double> neutral;
};

// Turns a response into one item's part of a metric.
struct Scorer {
  std::string_view name;
  Aggregation aggregation;
  bool by_default;  // used if a suite names no metrics
  Observation (*score)(const Item& item, size_t choice_set, const Response& response);

  ScorerScale scale = {};
  bool needs_answer = true;
  bool needs_positive = false;
  bool (*applies)(const ChoiceSet& set) = nullptr;  // to every item, if there is none
};

// The likeliest, by its place in the item of which this is a variant. Ties go to the first.
size_t choice_made(const ChoiceSet& set, const Response& response);

std::vector<const Scorer*> scorers_for(TaskType type);

}  // namespace assay
