// The CUDA runtime's errors and handles, in this project's terms.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "base/arithmetic.h"

namespace assay::cuda {

// `doing` completes "CUDA failed while ...".
void check(cudaError_t status, const char* doing);

template <auto kDestroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    kDestroy(handle);
  }
};
template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<kDestroy>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using DeviceBytes = Owned<std::byte*, cudaFree>;
using PinnedBytes = Owned<std::byte*, cudaFreeHost>;

// Also makes the GPU this thread's own.
Stream open_stream(int gpu);
Event make_event();
DeviceBytes allocate(size_t bytes);
PinnedBytes allocate_pinned(size_t bytes);

// All of these are put on the stream.
void copy(void* to, const void* from, size_t bytes, cudaStream_t stream);
void zero(void* memory, size_t bytes, cudaStream_t stream);
void record(const Event& event, cudaStream_t stream);
void wait_for(const Event& event, cudaStream_t stream);

// For loading and checks. A step waits with a deadline instead.
void synchronize(cudaStream_t stream);

struct Launch {
  dim3 blocks;
  unsigned threads = 0;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// Names a stretch of this thread's time in Nsight.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  ~TraceRange();
};

}  // namespace assay::cuda
