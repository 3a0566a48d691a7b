#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/api/token.h"

namespace assay::tokenizer {

// The tokens of pieces seen lately, for one thread. A piece has one slot, and evicts whatever was there: the
// size is fixed and nothing is allocated. `model` is a number above 0 that keeps tokenizers apart.
class PieceCache {
 public:
  // One cache line, which holds nearly any word.
  class alignas(64) Slot {
   public:
    bool holds(uint32_t model, std::string_view piece) const {
      return model == model_ && piece == std::string_view(piece_.data(), piece_size_);
    }

    std::span<const Token> tokens() const { return {tokens_.data(), token_count_}; }

    void keep_if_it_fits(uint32_t model, std::string_view piece, std::span<const Token> tokens) {
      if (piece.size() > piece_.size() || tokens.size() > tokens_.size()) return;
      model_ = model;
      piece_size_ = static_cast<uint8_t>(piece.size());
      token_count_ = static_cast<uint8_t>(tokens.size());
      std::copy(piece.begin(), piece.end(), piece_.begin());
      std::copy(tokens.begin(), tokens.end(), tokens_.begin());
    }

   private:
    uint32_t model_ = 0;
    uint8_t piece_size_ = 0;
    uint8_t token_count_ = 0;
    std::array<char, 26> piece_{};
    std::array<Token, 8> tokens_{};
  };

  Slot& slot_for(std::string_view piece) { return slots_[std::hash<std::string_view>()(piece) % kSlots]; }

 private:
  static constexpr size_t kSlots = 1 << 15;  // 2 MiB

  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
};

}  // namespace assay::tokenizer
