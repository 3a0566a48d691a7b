#pragma once

#include "engine/model/weights.h"

namespace assay {

// Makes each product the one that its checkpoint was quantized for. Codes that a back end can multiply stay
// codes; the others are decoded. Inputs are quantized wherever the checkpoint says so.
// Where its tool rounds each weight, codes are kept only in a precision that rounds as much anyway.
WeightSources as_shipped(WeightSources weights, Element precision);

bool has_quantized_parts(const WeightSources& weights);

// Whether a product among them only imitates its format, in wider numbers, and so not at its speed.
bool is_imitated(const WeightSources& weights);

}  // namespace assay
