#pragma once

#include <cstddef>
#include <cstdint>

namespace assay {

constexpr size_t divide_up(size_t size, size_t unit) { return (size + unit - 1) / unit; }
constexpr size_t round_up(size_t size, size_t unit) { return divide_up(size, unit) * unit; }

// SplitMix64's output number `index` from that seed.
constexpr uint64_t subkey(uint64_t key, uint64_t index) {
  uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace assay
