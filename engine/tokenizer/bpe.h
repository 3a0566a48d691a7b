#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/api/token.h"
#include "engine/tokenizer/flat_map.h"
#include "engine/tokenizer/token_cache.h"
#include "engine/tokenizer/vocabulary.h"

namespace assay::tokenizer {

// Byte-pair encoding: a piece starts as a token per byte, and neighbours merge in the order they were learnt.
class Bpe {
 public:
  // The vocabulary must outlive this.
  Bpe(const Field& model, const Vocabulary& vocabulary);

  // Appends the tokens of a piece, which is raw bytes.
  void encode(std::string_view piece, std::vector<Token>& tokens) const;

 private:
  struct Merge {
    uint32_t rank;
    Token result;
  };

  void read_bytes(const Field& model);
  void read_merges(const Field& merges);

  void encode_afresh(std::string_view piece, std::vector<Token>& tokens) const;
  void append_byte_tokens(std::string_view piece, std::vector<Token>& tokens) const;
  void merge_from(size_t start, std::vector<Token>& tokens) const;
  const Merge* find_merge(Token left, Token right) const;

  const Vocabulary& vocabulary_;
  bool whole_pieces_first_;
  bool fuse_unknown_;
  std::optional<Token> unknown_;
  std::array<std::optional<Token>, 256> byte_tokens_;
  FlatMap<uint64_t, Merge> merges_;
  TokenCache cache_;
};

}  // namespace assay::tokenizer
