// AWQ (Lin et al., 2023), for int4. Both steps minimise the products' squared error on the calibration text.
#pragma once

#include "engine/quantize/algebra.h"

namespace assay {

// Factors that shrink the large inputs, so that their weights grow and are rounded more finely.
std::vector<float> awq_factors(const MatrixSource& source, const Scheme& scheme, const Dense& inputs,
                               const Dense& gram, const Algebra& algebra);

// Narrows each group's grid where the finer steps gain more than clipping its ends loses. The weights
// are staged, and `gram` is XᵀX of the inputs before their factors.
void clip_groups(const Dense& weights, const Dense& gram, const Algebra& algebra, QuantizedMatrix& matrix);

}  // namespace assay
