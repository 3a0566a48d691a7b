#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/normalizer.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

struct AddedToken {
  Token id;
  bool strips_left;   // takes the whitespace before it
  bool strips_right;  // takes the whitespace after it
  bool single_word;   // does not match next to a word character
};

// Finds added tokens in text: the leftmost, and of those that start there the longest.
class AddedTokenTrie {
 public:
  void insert(std::string_view content, AddedToken token);

  // In order, hands over each token that is found with its place in the text, and each stretch of other text.
  void cut(std::string_view text, const std::function<void(Token, std::string_view)>& take_token,
           const std::function<void(std::string_view)>& take_text) const;

 private:
  struct Node {
    std::map<char, size_t> children;
    std::optional<AddedToken> token;
  };

  struct Match {
    AddedToken token;
    size_t begin;
    size_t end;
  };

  std::optional<Match> next_match(std::string_view text, size_t from) const;

  std::vector<Node> nodes_ = {Node()};
  std::bitset<256> first_bytes_;  // rules out most positions without a look at the nodes
};

// The file's `added_tokens`, which are cut out of the text before the model sees it.
class AddedTokens {
 public:
  AddedTokens(const Field& file, const Vocabulary& vocabulary, const Normalizer& normalizer);

  // Those to look for before the text is normalized, and after.
  const AddedTokenTrie& verbatim() const { return verbatim_; }
  const AddedTokenTrie& normalized() const { return normalized_; }

  std::optional<Token> find(std::string_view content) const;
  std::string_view content_of(Token id) const;  // empty if there is no such token
  // The reference decodes a token that is sought after normalizing from its normal form. Else empty.
  std::string_view normal_form_of(Token id) const;
  bool is_special(Token id) const { return special_.contains(id); }
  Token end_of_ids() const { return contents_.empty() ? 0 : contents_.rbegin()->first + 1; }

 private:
  AddedTokenTrie verbatim_;
  AddedTokenTrie normalized_;
  std::map<std::string, Token, std::less<>> ids_;
  std::map<Token, std::string> contents_;
  std::map<Token, std::string> normal_forms_;
  std::set<Token> special_;
};

}  // namespace assay::tokenizer
