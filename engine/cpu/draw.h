#pragma once

#include <span>

#include "engine/api/token.h"
#include "engine/backend/draw.h"

namespace assay::cpu {

// `logits` are the whole vocabulary's, and are overwritten.
Token draw_token(const Draw& draw, std::span<float> logits);

}  // namespace assay::cpu
