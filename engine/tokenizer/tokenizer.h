#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/token.h"

namespace assay {

class Field;

namespace tokenizer {
class Decoder;
}

// A token, and the bytes of the text that it stands for: whole characters, without the spaces around them.
struct PlacedToken {
  Token id = 0;
  size_t begin = 0;
  size_t end = 0;
  bool starts_word = false;
};

// BPE, Unigram or WordPiece as a `tokenizer.json` describes it, with the ids that Hugging Face's
// `tokenizers` gives ("the reference" in this folder). Any number of threads may share one.
class Tokenizer {
 public:
  // Refuses any component that it does not know. Like transformers, it ignores `truncation` and `padding`.
  explicit Tokenizer(const Field& tokenizer_json);
  Tokenizer(Tokenizer&&) noexcept;
  Tokenizer& operator=(Tokenizer&&) noexcept;
  ~Tokenizer();

  // With and without the post-processor's special tokens. Malformed UTF-8 reads as U+FFFD.
  std::vector<Token> encode(std::string_view text) const;
  std::vector<Token> encode_bare(std::string_view text) const;
  // The tokens of `encode_bare`, several times more slowly.
  std::vector<PlacedToken> place(std::string_view text) const;
  // Those that `encode` puts around them.
  const std::vector<Token>& tokens_before() const;
  const std::vector<Token>& tokens_after() const;

  // If so, a text is its tokens' `text_of`, joined.
  bool is_byte_level() const;
  // If so, text cannot be had back from tokens, which have lost its spaces.
  bool is_word_piece() const;

  // An added or vocabulary token, by its spelling in the file.
  std::optional<Token> find(std::string_view token) const;

  // The bytes that one token stands for in the middle of a text, which may be part of a character. Empty for
  // an id that has no token, since many models pad their output layer. `Detokenizer` makes a whole text.
  std::string text_of(Token token) const;
  // A marker, which is no part of a text.
  bool is_special(Token token) const;

  // The largest id + 1.
  Token vocabulary_size() const;

 private:
  friend class Detokenizer;
  struct Pipeline;

  const tokenizer::Decoder& decoder() const;

  std::unique_ptr<const Pipeline> pipeline_;
};

}  // namespace assay
