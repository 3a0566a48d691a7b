#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/backend/rank.h"
#include "engine/cuda/module.h"
#include "engine/quantize/quantization.h"

namespace assay {

// All that `assay-rank` needs to load its shard.
struct RankOrders {
  std::string model_folder;  // or its GGUF file
  bool random_weights = false;
  size_t cache_slots = 0;
  cuda::Setup setup;
  std::optional<Quantization> quantization;
  std::string adapter_folder;
};

// Starts a process, with these further NAME=value in its environment, and returns once it has loaded its
// shard. NCCL wants a process for each GPU: with threads, its graphs can deadlock. It also lets a rank that
// hangs be killed. With no rendezvous in its seat, the orders must have NCCL's id.
std::unique_ptr<Rank> start_rank_process(const RankOrders& orders, const std::vector<std::string>& variables);

// The other end: serves steps from standard input until the program hangs up. Returns the exit code.
int serve_as_rank();

}  // namespace assay
