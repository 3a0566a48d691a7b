#pragma once

#include "metrics/metric.h"

// Two-sided 95% intervals.
namespace assay {

// Wilson's: unlike p ± 1.96 SE, it stays honest at 0, at 1 and on few items.
Interval wilson_interval(double proportion, double count);

Interval student_interval(double mean, double standard_error, double degrees_of_freedom);

}  // namespace assay
