#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// How many n-grams there are in `length` symbols.
inline size_t count_ngrams(size_t length, size_t n) { return length < n ? 0 : length - n + 1; }

// The harmonic mean of precision and recall; 0 without a match.
double f_measure(size_t matches, size_t in_output, size_t in_reference);

// An output's n-grams of 1 to `longest` symbols, counted in a trie, so that none is copied or compared whole.
class Ngrams {
 public:
  Ngrams(std::u32string_view output, size_t longest);

  // How many of them the references have, at index n - 1. An n-gram is clipped: it matches no more often than
  // it occurs in any one reference.
  std::vector<size_t> matches(std::span<const std::u32string> references) const;
  std::vector<size_t> matches(const std::u32string& reference) const { return matches({&reference, 1}); }

 private:
  using Node = uint32_t;  // an n-gram
  static constexpr Node kRoot = 0;

  struct Edge {
    Node parent = kRoot;
    char32_t symbol = 0;
    Node child = kRoot;  // which marks a free slot
  };

  // Where that edge is, or else where it belongs.
  size_t slot_of(Node parent, char32_t symbol) const;

  size_t longest_;
  std::vector<Edge> edges_;       // a hash table with linear probing, at most half full
  std::vector<uint32_t> counts_;  // by node
};

}  // namespace assay
