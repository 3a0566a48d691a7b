#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "guardrails/detectors/views.h"

namespace assay::guard {

using WordId = uint32_t;
inline constexpr WordId kUnknownWord = 0;

struct Token {
  WordId word = kUnknownWord;
  bool follows_pause = false;
  TextSpan span;
};

// Numbers the words that cues are made of, and knows them in a text even where they have digits for letters,
// are jumbled, or are spaced out or run together.
class Lexicon {
 public:
  WordId add(const std::string& spelling);

  // The text has been folded to Latin.
  std::vector<Token> read(std::string_view text) const;

 private:
  WordId exactly(const std::string& spelling) const;
  WordId recognize(const std::string& spelling) const;
  void part(const std::string& letters, Token whole, std::vector<Token>& tokens) const;

  std::unordered_map<std::string, WordId> by_spelling_;
  std::unordered_map<uint64_t, WordId> by_outline_;
  std::array<uint32_t, 1024> lengths_{};  // a bit for each, by the first two letters
};

}  // namespace assay::guard
