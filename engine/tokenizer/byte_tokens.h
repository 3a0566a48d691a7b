#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// The byte of a token such as "<0x0A>".
std::optional<char> byte_spelled_by(std::string_view spelling);

// Those tokens, for a model whose `byte_fallback` spells with them what its vocabulary lacks.
class ByteTokens {
 public:
  ByteTokens(const Field& model, const Vocabulary& vocabulary);

  bool can_spell(std::string_view text) const;
  bool can_spell_anything() const;
  void spell(std::string_view text, std::vector<Token>& tokens) const;

 private:
  std::array<Token, 256> tokens_;
};

}  // namespace assay::tokenizer
