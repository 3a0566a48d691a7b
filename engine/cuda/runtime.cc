#include "engine/cuda/runtime.h"

#include <fmt/core.h>
#include <nvtx3/nvToolsExt.h>

#include "base/error.h"

namespace assay::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  const char* remedy = "Run `assay doctor` to check the GPU, or use --device cpu.";
  if (status == cudaErrorMemoryAllocation) remedy = "Lower --cache-tokens or --batch-tokens, or raise --tp.";
  if (status == cudaErrorInsufficientDriver) remedy = "Install a newer NVIDIA driver, or use --device cpu.";
  throw run_failure({}, fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status)), remedy);
}

Stream open_stream(int gpu) {
  cudaStream_t stream = nullptr;
  check(cudaSetDevice(gpu), "opening the GPU");
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "opening the GPU");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  return Event(event);
}

DeviceBytes allocate(size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "taking memory on the GPU");
  return DeviceBytes(static_cast<std::byte*>(memory));
}

PinnedBytes allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pinning memory on the host");
  return PinnedBytes(static_cast<std::byte*>(memory));
}

void copy(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying");
}

void zero(void* memory, size_t bytes, cudaStream_t stream) {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, stream), "clearing memory");
}

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "recording an event");
}

void wait_for(const Event& event, cudaStream_t stream) {
  check(cudaStreamWaitEvent(stream, event.get(), 0), "ordering two streams");
}

void synchronize(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "computing"); }

TraceRange::TraceRange(const char* name) { nvtxRangePushA(name); }

TraceRange::~TraceRange() { nvtxRangePop(); }

}  // namespace assay::cuda
