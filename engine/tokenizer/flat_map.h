#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace assay::tokenizer {

// A hash map of fixed capacity in two arrays. With a node per entry, std::unordered_map took most of the time
// of building a tokenizer.
template <class Key, class Mapped>
class FlatMap {
 public:
  explicit FlatMap(size_t capacity) : slots_(std::bit_ceil(2 * capacity + 1), kEmpty) {
    entries_.reserve(capacity);
  }

  size_t size() const { return entries_.size(); }

  void assign(Key key, Mapped value) {
    uint32_t& entry = slots_[slot_of(key)];
    if (entry == kEmpty) {
      entry = static_cast<uint32_t>(entries_.size());
      entries_.emplace_back(key, value);
    } else {
      entries_[entry].second = value;
    }
  }

  const Mapped* find(Key key) const {
    const uint32_t entry = slots_[slot_of(key)];
    return entry == kEmpty ? nullptr : &entries_[entry].second;
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // spreads integers, which hash to themselves

  // The slot that has the key, or the empty one where it belongs.
  size_t slot_of(Key key) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = (std::hash<Key>()(key) * kGoldenRatio >> 32) & mask;
    while (slots_[slot] != kEmpty && entries_[slots_[slot]].first != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<uint32_t> slots_;
  std::vector<std::pair<Key, Mapped>> entries_;
};

}  // namespace assay::tokenizer
