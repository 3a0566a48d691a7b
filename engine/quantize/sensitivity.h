#pragma once

#include "engine/model/model_source.h"
#include "engine/quantize/walker.h"

namespace assay {

// For each layer, the mean KL divergence from the wide model when that layer alone is quantized so. The work
// grows with the square of the layers, so only the first two windows are used.
std::vector<double> scan_layers(const ModelSource& source, Quantization quantization,
                                std::vector<Window> windows, const Algebra& algebra);

}  // namespace assay
