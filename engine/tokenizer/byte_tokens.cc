#include "engine/tokenizer/byte_tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace assay::tokenizer {

std::optional<char> byte_spelled_by(std::string_view spelling) {
  if (spelling.size() != 6 || !spelling.starts_with("<0x") || !spelling.ends_with('>')) return std::nullopt;
  uint8_t byte = 0;
  if (std::from_chars(&spelling[3], &spelling[5], byte, 16).ptr != &spelling[5]) return std::nullopt;
  return static_cast<char>(byte);
}

ByteTokens::ByteTokens(const Field& model, const Vocabulary& vocabulary) {
  tokens_.fill(kNoToken);
  if (!model.boolean_or("byte_fallback", false)) return;
  for (size_t byte = 0; byte < tokens_.size(); ++byte)
    tokens_[byte] = vocabulary.find(fmt::format("<0x{:02X}>", byte)).value_or(kNoToken);
}

bool ByteTokens::can_spell(std::string_view text) const {
  return std::ranges::none_of(text, [&](uint8_t byte) { return tokens_[byte] == kNoToken; });
}

bool ByteTokens::can_spell_anything() const { return std::ranges::count(tokens_, kNoToken) == 0; }

void ByteTokens::spell(std::string_view text, std::vector<Token>& tokens) const {
  std::ranges::transform(text, std::back_inserter(tokens), [&](uint8_t byte) { return tokens_[byte]; });
}

}  // namespace assay::tokenizer
