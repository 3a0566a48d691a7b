// Memory and streams, as the three stand-ins share them. A stream does its work as late as it may: only when
// the host waits for it. Whatever relies on an order that it never asked for so reads stale or poisoned
// bytes.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/cuda/runtime.h"

namespace assay::emulator {

// Returns false if it has to wait, and is then called again.
using Work = std::function<bool()>;

}  // namespace assay::emulator

// The type that cudaStream_t points to.
struct CUstream_st {
  int gpu = 0;
  std::deque<assay::emulator::Work> queue;
  std::optional<std::vector<assay::emulator::Work>> capture;
  bool is_advancing = false;
};

namespace assay::emulator {

// Every entry to a stand-in takes this.
std::unique_lock<std::recursive_mutex> lock_machine();

// Says which rule was broken, since an error code cannot.
template <class Status>
Status refuse(Status status, const char* rule) {
  std::fprintf(stderr, "emulator: %s\n", rule);
  return status;
}

int& current_gpu();
bool is_current(cudaStream_t stream);
bool is_on_gpu(const void* memory, size_t bytes, int gpu);

void enqueue(cudaStream_t stream, Work work);
cudaError_t launch(const void* kernel, const cuda::Launch& how, const std::function<void()>& thread);

}  // namespace assay::emulator
