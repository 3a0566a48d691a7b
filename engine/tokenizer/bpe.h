#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/byte_tokens.h"
#include "engine/tokenizer/flat_map.h"
#include "engine/tokenizer/token_cache.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// Byte-pair encoding: a piece starts as a token per byte or per character, and neighbours merge in the
// order they were learnt.
class Bpe {
 public:
  // The vocabulary must outlive this.
  Bpe(const Field& model, const Vocabulary& vocabulary, bool byte_level);

  // Appends the tokens of a piece, which is raw bytes.
  void encode(std::string_view piece, std::vector<Token>& tokens) const;

  // How many bytes of the piece each of its tokens stands for.
  std::vector<size_t> lengths_of(std::string_view piece, const std::vector<Token>& tokens) const;

 private:
  struct Merge {
    uint32_t rank;
    Token result;
  };

  void read_bytes();
  void read_unknown(const Field& model);
  void read_merges(const Field& merges);
  void find_joiners();

  std::string_view first_word(std::string_view piece) const;
  void encode_afresh(std::string_view piece, std::vector<Token>& tokens) const;
  void append_byte_tokens(std::string_view piece, std::vector<Token>& tokens) const;
  void append_character_tokens(std::string_view piece, std::vector<Token>& tokens) const;
  size_t unknown_length(std::string_view text) const;
  void merge_from(size_t start, std::vector<Token>& tokens) const;
  const Merge* find_merge(Token left, Token right) const;

  const Vocabulary& vocabulary_;
  bool byte_level_;
  bool whole_pieces_first_;
  bool fuse_unknown_;
  std::optional<Token> unknown_;
  std::array<std::optional<Token>, 256> byte_tokens_;
  ByteTokens fallback_;
  bool cuts_words_ = false;
  std::set<char32_t> joiners_;  // the characters that some token has before a space
  FlatMap<uint64_t, Merge> merges_;
  TokenCache cache_;
};

}  // namespace assay::tokenizer
