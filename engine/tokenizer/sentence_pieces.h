#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/value.h"
#include "engine/api/token.h"

// SentencePiece's vocabularies, which its own files and GGUF's hold, as parts of a tokenizer.json.
namespace assay {

// Its id is its place in the list.
struct SentencePiece {
  enum class Type { normal = 1, unknown, control, user_defined, unused, byte };

  std::string text;
  float score = 0;
  Type type = Type::normal;
};

struct SentencePieceOptions {
  bool add_dummy_prefix = true;  // a space before the text, and after each added token
  std::optional<Token> bos;      // to put before each text
  std::optional<Token> eos;      // and after it
};

// Its `vocab`, and its `added_tokens`: the unknown, control and user-defined pieces.
Value describe_vocabulary(std::span<const SentencePiece> pieces);
Value describe_added_tokens(std::span<const SentencePiece> pieces);
// Its `post_processor`.
Value describe_frame(std::optional<Token> bos, std::optional<Token> eos);

// All of it.
Value describe_sentence_piece_bpe(std::span<const SentencePiece> pieces, const SentencePieceOptions& options);

}  // namespace assay
