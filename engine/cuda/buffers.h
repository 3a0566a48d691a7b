#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/cuda/kernels/kernels.h"
#include "engine/cuda/runtime.h"

namespace assay::cuda {

// Rows that own their memory, which starts as zeros.
struct OwnedRows : DeviceRows {
  OwnedRows() = default;
  OwnedRows(Element type, size_t rows, size_t columns, cudaStream_t stream)
      : DeviceRows{nullptr, type, static_cast<int>(rows), static_cast<int>(columns),
                   static_cast<int>(round_up(columns, kPack))},
        memory(allocate(bytes())) {
    data = memory.get();
    zero(data, bytes(), stream);
  }

  DeviceBytes memory;
};

// An array on the device, and the pinned one through which it is sent or fetched.
template <class T>
class Mirror {
 public:
  explicit Mirror(size_t capacity) { reserve(capacity); }

  T* device() const { return reinterpret_cast<T*>(device_.get()); }

  // Returns whether the array had to move, and so lost its content.
  bool reserve(size_t count) {
    if (count <= capacity_) return false;
    capacity_ = std::max(count, 2 * capacity_);
    device_ = allocate(capacity_ * sizeof(T));
    host_ = allocate_pinned(capacity_ * sizeof(T));
    return true;
  }

  // As `reserve`. The stream must have finished with the last values.
  bool send(std::span<const T> values, cudaStream_t stream) {
    const bool moved = reserve(values.size());
    std::copy(values.begin(), values.end(), host());
    copy(device(), host(), values.size_bytes(), stream);
    return moved;
  }

  void fetch(size_t count, cudaStream_t stream) { copy(host(), device(), count * sizeof(T), stream); }
  // Once the stream has done that.
  std::vector<T> fetched(size_t count) const { return {host(), host() + count}; }

 private:
  T* host() const { return reinterpret_cast<T*>(host_.get()); }

  size_t capacity_ = 0;
  DeviceBytes device_;
  PinnedBytes host_;
};

}  // namespace assay::cuda
