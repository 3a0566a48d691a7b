// What the calibration text decides about a product's inputs, where they are coded too.
#pragma once

#include "engine/quantize/algebra.h"
#include "engine/quantize/recipe.h"

namespace assay {

// SmoothQuant (Xiao et al., 2022): input i is divided by its largest size to the power alpha, over that of
// its weights to the power 1 - alpha.
std::vector<float> smoothing_factors(const Dense& inputs, const Dense& weights, double alpha);

// The size beyond which inputs saturate under a static scale.
float clipping_point(const Dense& inputs, ScaleRule rule);

}  // namespace assay
