#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

namespace assay::emulator {

// Calls the action with a value of that type.
template <class Action>
auto with_type(cudaDataType type, const Action& action) {
  if (type == CUDA_R_16BF) return action(__nv_bfloat16());
  if (type == CUDA_R_16F) return action(__half());
  return action(float());
}

}  // namespace assay::emulator
