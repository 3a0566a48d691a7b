#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/api/token.h"

namespace assay::tokenizer {

// Remembers the tokens of short texts. Each thread has one table, shared by all caches, in which a text has
// one slot and evicts whatever was there: nothing is locked.
class TokenCache {
 public:
  // Appends the text's tokens: from memory, or else by calling `encode_afresh` to append them.
  void encode(std::string_view text, std::vector<Token>& tokens, const auto& encode_afresh) const {
    if (const Slot& slot = slot_for(text);
        slot.owner == serial_ && text == std::string_view(slot.text.data(), slot.text_size)) {
      for (const Token token : std::span(slot.tokens).first(slot.token_count)) tokens.push_back(token);
      return;
    }
    const size_t start = tokens.size();
    encode_afresh();
    const auto fresh = std::span(tokens).subspan(start);
    // Again, since `encode_afresh` may have used a cache too, and so made the table grow.
    Slot& slot = slot_for(text);
    if (text.size() > slot.text.size() || fresh.size() > slot.tokens.size()) return;
    slot = {serial_, static_cast<uint8_t>(text.size()), static_cast<uint8_t>(fresh.size())};
    std::copy(text.begin(), text.end(), slot.text.begin());
    std::copy(fresh.begin(), fresh.end(), slot.tokens.begin());
  }

 private:
  // One cache line, which holds nearly any word.
  struct alignas(64) Slot {
    uint32_t owner;
    uint8_t text_size;
    uint8_t token_count;
    std::array<char, 26> text;
    std::array<Token, 8> tokens;
  };

  Slot& slot_for(std::string_view text) const {
    // It starts small, since a server has a thread for each client.
    constexpr size_t kMostSlots = 1 << 16;  // 4 MiB
    thread_local std::vector<Slot> slots(16);
    thread_local size_t uses = 0;
    if (slots.size() < kMostSlots && ++uses > 16 * slots.size()) slots = std::vector<Slot>(16 * slots.size());
    return slots[(std::hash<std::string_view>()(text) + serial_) & (slots.size() - 1)];
  }

  static inline std::atomic<uint32_t> last_serial_ = 0;
  uint32_t serial_ = ++last_serial_;  // names this cache in the tables; an address could be used again
};

}  // namespace assay::tokenizer
