#pragma once

#include "metrics/metric.h"

// Two-sided intervals, at 95% unless told otherwise.
namespace assay {

// Wilson's: unlike p ± 1.96 SE, it stays honest at 0, at 1 and on few items.
Interval wilson_interval(double proportion, double count);

Interval student_interval(double mean, double standard_error, double degrees_of_freedom);

// Of a quantile, between two order statistics, so for any distribution. An end that so few values cannot give
// is infinite.
Interval quantile_interval(std::vector<double> values, double quantile, double confidence = 0.95);

}  // namespace assay
