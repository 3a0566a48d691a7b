#include "engine/schedule/page_table.h"

#include <algorithm>

namespace assay {

PageTable::PageTable(size_t tokens) : filled_(slots_for(tokens) / kPageSlots) { clear(); }

std::optional<Slot> PageTable::take(std::optional<Slot> previous) {
  if (previous) {
    uint8_t& filled = filled_[*previous / kPageSlots];
    if (filled == *previous % kPageSlots + 1 && filled < kPageSlots) {
      ++filled;
      return *previous + 1;
    }
  }
  if (free_.empty()) return std::nullopt;
  const Slot first = free_.back();
  free_.pop_back();
  filled_[first / kPageSlots] = 1;
  return first;
}

void PageTable::give_back(Slot slot) {
  if (--filled_[slot / kPageSlots] == 0) free_.push_back(slot);
}

void PageTable::clear() {
  std::fill(filled_.begin(), filled_.end(), 0);
  free_.clear();
  for (size_t page = filled_.size(); page-- > 0;) free_.push_back(static_cast<Slot>(page * kPageSlots));
}

}  // namespace assay
