#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// BERT's model: each token is the longest that the rest of the word starts with. A word that cannot be
// spelled so is one unknown token.
class WordPiece {
 public:
  // The vocabulary must outlive this.
  WordPiece(const Field& model, const Vocabulary& vocabulary);

  void encode(std::string_view word, std::vector<Token>& tokens) const;

  // How many bytes of the word each of its tokens stands for.
  std::vector<size_t> lengths_of(std::string_view word, const std::vector<Token>& tokens) const;

 private:
  bool spell(std::string_view word, std::vector<Token>& tokens) const;

  const Vocabulary& vocabulary_;
  std::string prefix_;  // of a token that does not start its word
  size_t most_characters_;
  Token unknown_;
};

}  // namespace assay::tokenizer
