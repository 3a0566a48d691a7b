#pragma once

#include "engine/model/model_source.h"
#include "engine/quantize/recipe.h"
#include "engine/quantize/walker.h"

namespace assay {

// One matrix by the recipe, given what it is multiplied with.
QuantizedMatrix calibrate_matrix(const MatrixSource& source, const TensorView& inputs, const Recipe& recipe,
                                 const Algebra& algebra);

// Does all that a recipe needs the text for, or finds it done in the cache. `digests` stands for the weights.
Quantization calibrate(const ModelSource& source, const Value& digests, const Recipe& recipe,
                       const WindowedText& text, const Algebra& algebra);

}  // namespace assay
