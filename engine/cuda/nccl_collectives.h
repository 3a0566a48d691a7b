#pragma once

#include <string>

#include "engine/cuda/collectives.h"
#include "engine/cuda/module.h"

namespace assay::cuda {

std::string nccl_version();
// The process that makes this must live as long as the ranks that use it.
std::string make_nccl_id();

// Joins the other ranks. No wait lasts beyond the setup's patience.
std::unique_ptr<Collectives> make_nccl_collectives(const Setup& setup, cudaStream_t stream);

}  // namespace assay::cuda
