#pragma once

#include <array>

#include "base/thread_pool.h"
#include "engine/cuda/buffers.h"

namespace assay::cuda {

// Streams tensors to the device in its own type. One slab is converted while the other is copied, so the host
// never holds more of a model than that.
class Uploader {
 public:
  Uploader(size_t threads, cudaStream_t stream) : pool_(threads), stream_(stream) {}

  // Stacks the parts by rows, and fills the rest of `to` with zeros. They are not needed once this returns.
  void send(const std::vector<TensorView>& parts, const DeviceRows& to);

  // `fill` is called from any thread, for each row, with bytes that start as zeros.
  using Filler = std::function<void(size_t row, std::byte* bytes)>;
  void send_rows(size_t rows, size_t row_bytes, void* to, const Filler& fill);

  // As one row.
  OwnedRows send_vector(const std::vector<float>& values, Element element);

  ThreadPool& pool() { return pool_; }

 private:
  // Large enough to copy at the bus's full speed.
  static constexpr size_t kSlabBytes = size_t{8} << 20;

  struct Slab {
    PinnedBytes bytes = allocate_pinned(kSlabBytes);
    Event copied = make_event();
  };

  ThreadPool pool_;
  cudaStream_t stream_;
  std::array<Slab, 2> slabs_;
  size_t turn_ = 0;
};

}  // namespace assay::cuda
