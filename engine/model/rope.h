#pragma once

#include "base/field.h"
#include "engine/backend/architecture.h"

namespace assay {

// Reads rotary positions from a model's config: `rope_theta` with `rope_scaling`, or `rope_parameters`.
Rope read_rope(const Field& config, size_t head_size, size_t window);

}  // namespace assay
