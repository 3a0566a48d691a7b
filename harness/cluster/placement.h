#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay {

// What one process of a job may use.
struct Berth {
  std::string host;
  std::string allowed_cores;
  size_t cores = 1;
  // By the process's own numbers, and by their addresses on the host. None on a CPU.
  std::vector<int> gpus;
  std::vector<std::string> gpu_addresses;
};

Value to_value(const Berth& berth);
Berth read_berth(const Field& field);

// Its share of that.
struct Placement {
  size_t threads = 1;
  std::vector<int> gpus;
  size_t team_size = 1;  // the consecutive processes that hold one copy of the model
  bool shares_a_gpu = false;
};

// Processes that may use the same cores, or GPUs, divide them. A model's ranks stay within a process if each
// then has enough GPUs, and else are a process each.
Placement place(std::span<const Berth> all, size_t rank, size_t tensor_parallel);

}  // namespace assay
