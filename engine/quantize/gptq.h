#pragma once

#include "engine/quantize/algebra.h"

namespace assay {

// GPTQ (Frantar et al., 2022): chooses the codes again, on the grids that they have, so that each weight
// makes up for the errors of those before it. The weights are staged, and `gram` is XᵀX of the staged inputs.
void refine_by_gptq(const Dense& weights, const Dense& gram, const Algebra& algebra, QuantizedMatrix& matrix);

}  // namespace assay
