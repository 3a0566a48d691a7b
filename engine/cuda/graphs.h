#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "engine/cuda/runtime.h"

namespace assay::cuda {

// Launching a one-token step's kernels one by one takes the host about as long as the GPU takes to run them.
// A graph launches them all at once.
class Graphs {
 public:
  using Key = std::tuple<int, int, size_t>;

  explicit Graphs(cudaStream_t stream) : stream_(stream) {}

  // `launches` must put the same work on the stream whenever the key is the same.
  void run(const Key& key, const std::function<void()>& launches);
  void clear() { graphs_.clear(); }

 private:
  using Executable = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

  Executable capture(const std::function<void()>& launches) const;

  cudaStream_t stream_;
  std::map<Key, Executable> graphs_;
};

}  // namespace assay::cuda
