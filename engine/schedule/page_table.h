#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/backend/step.h"

namespace assay {

// Which slots of the KV cache are taken. A page holds consecutive tokens of one path through the prefix tree,
// and fills and empties as a stack. Where the tree forks in the middle of a page, one branch goes on in it
// and the others start new pages, so nothing is ever copied.
class PageTable {
 public:
  static constexpr size_t kPageSlots = 16;

  static constexpr size_t slots_for(size_t tokens) {
    return (tokens + kPageSlots - 1) / kPageSlots * kPageSlots;
  }

  explicit PageTable(size_t tokens);

  // A slot for the token after the one in `previous`; nothing if the cache is full.
  std::optional<Slot> take(std::optional<Slot> previous);

  // A token is given back only after those that follow it.
  void give_back(Slot slot);

  void clear();

  size_t slots_in_free_pages() const { return free_.size() * kPageSlots; }

 private:
  std::vector<uint8_t> filled_;  // per page
  std::vector<Slot> free_;  // the last freed is the first reused, so a cache that is too big stays untouched
};

}  // namespace assay
