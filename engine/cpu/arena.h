#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/arithmetic.h"

namespace assay::cpu {

constexpr size_t kCacheLine = 64;

// Hands out zeroed memory, aligned to a cache line, that lasts as long as the arena. A page costs nothing
// until it is touched.
class Arena {
 public:
  enum class Pages {
    huge,   // for memory that is all used: far fewer faults and TLB misses
    small,  // for memory that is used here and there
  };

  explicit Arena(Pages pages) : pages_(pages) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  template <class T>
  T* allocate(size_t count) {
    return reinterpret_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

 private:
  std::byte* allocate_bytes(size_t size);

  Pages pages_;
  std::vector<std::span<std::byte>> mappings_;
  std::span<std::byte> unused_;
};

}  // namespace assay::cpu
