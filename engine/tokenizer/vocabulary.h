#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/flat_map.h"

namespace assay::tokenizer {

constexpr Token kNoToken = -1;

// The model's tokens, by spelling and by id.
class Vocabulary {
 public:
  // Unigram lists its tokens with their scores. The others map them to their ids.
  Vocabulary(const Field& vocab, bool is_scored);

  std::optional<Token> find(std::string_view spelling) const;
  std::string_view spelling_of(Token id) const;  // empty if there is no such token

  // The two differ where ids are skipped.
  Token count() const { return entries_.is_list() ? end_of_ids() : static_cast<Token>(ids_.size()); }
  Token end_of_ids() const { return static_cast<Token>(spellings_.size()); }

 private:
  void read_ids(const Field& vocab);
  void read_scored(const Field& vocab);

  Value entries_;  // owns the text that the views below refer to
  FlatMap<std::string_view, Token> ids_;
  std::vector<std::string_view> spellings_;
};

}  // namespace assay::tokenizer
