#include "engine/cuda/graphs.h"

namespace assay::cuda {

void Graphs::run(const Key& key, const std::function<void()>& launches) {
  const auto [entry, is_new] = graphs_.try_emplace(key);
  // The first time is not recorded: the shape may never come again, and libraries load kernels and connect to
  // peers on first use, which they may not do during a capture.
  if (is_new) return launches();
  if (!entry->second) entry->second = capture(launches);
  check(cudaGraphLaunch(entry->second.get(), stream_), "launching a graph");
}

Graphs::Executable Graphs::capture(const std::function<void()>& launches) const {
  const TraceRange range("capture");
  cudaGraph_t captured = nullptr;
  check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "recording a graph");
  try {
    launches();
  } catch (...) {
    if (cudaStreamEndCapture(stream_, &captured) == cudaSuccess) cudaGraphDestroy(captured);
    throw;
  }
  check(cudaStreamEndCapture(stream_, &captured), "recording a graph");
  const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, captured, 0), "recording a graph");
  return Executable(executable);
}

}  // namespace assay::cuda
