// How far raters agree beyond chance. A rating is a level of a scale, from 0. A kappa is NaN where chance
// alone would give full agreement.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "metrics/metric.h"

namespace assay {

// What a disagreement costs: the same for all, their distance, or its square.
enum class Weighting { none, linear, quadratic };

using RatingPair = std::pair<size_t, size_t>;

double cohen_kappa(std::span<const RatingPair> pairs, size_t levels, Weighting weighting);

// The percentiles of a bootstrap over the items.
std::optional<Interval> kappa_interval(std::span<const RatingPair> pairs, size_t levels, Weighting weighting);

// Each item has two ratings or more. Where their numbers differ, every item still weighs the same.
double fleiss_kappa(std::span<const std::vector<size_t>> items, size_t levels);

}  // namespace assay
