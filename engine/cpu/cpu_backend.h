#pragma once

#include <memory>

#include "engine/backend/architecture.h"
#include "engine/backend/backend.h"
#include "engine/cpu/kernels.h"

namespace assay::cpu {

// fp32 arithmetic and an fp32 cache, over weights in their stored width.
std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Kernels& kernels,
                                      size_t threads);

// What that back end needs beside the weights.
size_t cache_bytes_per_token(const Architecture& architecture);
size_t workspace_bytes(const Architecture& architecture, size_t batch_tokens);

}  // namespace assay::cpu
