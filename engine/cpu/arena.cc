#include "engine/cpu/arena.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

#include "base/error.h"

namespace assay::cpu {

Arena::~Arena() {
  for (const std::span<std::byte> mapping : mappings_) ::munmap(mapping.data(), mapping.size());
}

std::byte* Arena::allocate_bytes(size_t size) {
  // Many huge pages long, so that few small ones are needed at a mapping's ends.
  constexpr size_t kLeastMapping = size_t{64} << 20;
  size = round_up(size, kCacheLine);
  if (size > unused_.size()) {
    const size_t length = std::max(size, kLeastMapping);
    void* start = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
      throw run_failure({}, fmt::format("out of memory while asking for {} MB", length >> 20),
                        "Lower --cache-tokens or --batch-tokens, or free some memory.");
    }
    ::madvise(start, length, pages_ == Pages::huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    unused_ = mappings_.emplace_back(static_cast<std::byte*>(start), length);
  }
  std::byte* memory = unused_.data();
  unused_ = unused_.subspan(size);
  return memory;
}

}  // namespace assay::cpu
