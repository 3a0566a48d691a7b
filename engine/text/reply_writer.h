#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/generate.h"
#include "engine/tokenizer/detokenizer.h"
#include "engine/tokenizer/tokenizer.h"

namespace assay {

constexpr std::string_view kThinkingStart = "<think>";
constexpr std::string_view kThinkingEnd = "</think>";

// Builds a reply from a model's bytes, in pieces of any size. Stop strings count in the answer alone, so that
// one cannot end a model's thinking.
class ReplyWriter {
 public:
  // A model thinks if its first words are `kThinkingStart`, or if its prompt has said them for it.
  // A reply that `continues` its prompt keeps the space that many tokenizers take from the start of a text.
  ReplyWriter(std::vector<std::string> stop, bool starts_thinking, bool continues = false);

  // Returns false once a stop string has shown.
  bool add(std::string_view bytes);
  // Returns false if the token ends the reply. The tokenizer must outlive this.
  bool add(Token token, const Tokenizer& tokenizer, std::span<const Token> ends);

  // As much of the text and the thinking as no further bytes can take back.
  Reply settled() const;

  // Malformed UTF-8, such as a character that was cut in two, becomes U+FFFD.
  Reply finish(bool ran_out_of_tokens) const;

 private:
  enum class Phase { unthinking, thinking, after_thinking };

  bool add_held_bytes();

  std::vector<std::string> stop_;
  Phase phase_;
  bool continues_;
  std::optional<Detokenizer> detokenizer_;
  std::string thinking_;
  std::string text_;  // of this phase
  bool stopped_ = false;
};

bool opens_thinking(std::string_view prompt);

}  // namespace assay
