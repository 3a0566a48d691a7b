#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/tokenizer/traced_text.h"

namespace assay::tokenizer {

// A normalizer of type Precompiled: SentencePiece's table of what to write for a few characters.
class CharacterMap {
 public:
  explicit CharacterMap(const Field& step);

  TracedText operator()(const TracedText& from) const;

 private:
  // What is written for the shortest key that the text starts with.
  std::optional<std::string_view> find(std::string_view text) const;

  std::vector<uint32_t> units_;  // a trie of the keys, as a double array
  std::string values_;           // each ends in a zero byte
};

}  // namespace assay::tokenizer
