#pragma once

#include "base/error.h"

namespace assay {

inline Error not_finite(const Place& origin) {
  return run_failure(origin, "the model's output is not a finite number",
                     "Check the checkpoint for NaN or infinite weights. In fp16, try --precision bf16.");
}

}  // namespace assay
