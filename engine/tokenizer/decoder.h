#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/added_tokens.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// How a vocabulary spells text.
enum class Alphabet { bytes, characters, word_pieces };

// The file's `decoder`, as far as it concerns one token. `Detokenizer` joins them.
class Decoder {
 public:
  // Up to `count` of this character are taken from the start of the whole text.
  struct Margin {
    std::string character;
    size_t count = 0;
  };

  // The vocabulary and the added tokens must outlive this.
  Decoder(const Field& file, Alphabet alphabet, const Vocabulary& vocabulary, const AddedTokens& added);

  // Many models have more outputs than tokens.
  bool knows(Token token) const;
  // Nothing unless it is a token such as "<0x0A>", and those stand for bytes.
  std::optional<char> byte_of(Token token) const;
  // Of any other token.
  std::string text_of(Token token, bool is_first) const;
  // Of all the byte tokens that stand together. If any is malformed, each becomes U+FFFD.
  std::string text_of_bytes(std::string_view bytes, bool is_first) const;

  const Margin& margin() const { return margin_; }

 private:
  using Step = std::function<std::string(std::string_view text, bool is_first)>;

  void read(const Field& step);
  std::string apply(size_t first_step, std::string text, bool is_first) const;

  Place place_;
  Alphabet alphabet_;
  const Vocabulary& vocabulary_;
  const AddedTokens& added_;
  std::vector<Step> steps_;
  std::optional<size_t> steps_before_bytes_;
  bool is_fused_ = false;
  Margin margin_;
};

}  // namespace assay::tokenizer
