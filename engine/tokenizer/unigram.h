#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/byte_tokens.h"
#include "engine/tokenizer/token_cache.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// SentencePiece's own model: of all the ways to spell a piece, the one whose tokens' scores have the highest
// sum.
class Unigram {
 public:
  // The vocabulary must outlive this.
  Unigram(const Field& model, const Vocabulary& vocabulary);

  void encode(std::string_view piece, std::vector<Token>& tokens) const;

  // How many bytes of the piece each of its tokens stands for.
  std::vector<size_t> lengths_of(std::string_view piece, const std::vector<Token>& tokens) const;

 private:
  // Unknown characters that follow one another make one part.
  std::vector<std::string_view> best_parts(std::string_view piece) const;

  const Vocabulary& vocabulary_;
  std::vector<double> scores_;
  std::array<size_t, 256> longest_by_first_byte_{};
  Token unknown_;
  double unknown_score_;
  ByteTokens bytes_;
  TokenCache cache_;
};

}  // namespace assay::tokenizer
