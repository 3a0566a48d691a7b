#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "suites/contamination/needle.h"

namespace assay {

// An item at one place in a text.
struct Appearance {
  size_t item = 0;
  size_t origin = 0;   // of its first word there, in the text's source
  double overlap = 0;  // the share of its question's words that are there
  size_t choices = 0;  // how many of them are beside it
  bool is_found = false;
};

// Finds items in text. Items share passages and stock phrases, so three rules keep one from being taken for
// another:
//   1. Only an item's rarest n-grams among the suite's questions can bring it up.
//   2. Enough must be there of its question, and also of the words in that which no other question has.
//   3. Text that a second item accounts for better belongs to that one.
// Any number of threads may share one.
class Matcher {
 public:
  // It points into the needles.
  Matcher(std::span<const Needle> needles, size_t ngram, double least_overlap);

  size_t items() const { return needles_.size(); }
  // No appearance depends on letters that are further from it.
  size_t reach() const { return reach_; }

  // In the text's order. One that is not found has an n-gram there, but too little else.
  std::vector<Appearance> appearances_in(const Letters& text) const;

 private:
  struct Seed {
    uint64_t key;  // of its first letters
    uint32_t item;
    uint32_t part;
    uint32_t word;
  };
  struct Claim;

  std::string_view gram_of(const Seed& seed) const;
  void plant(std::vector<Seed> seeds);
  std::vector<std::pair<size_t, uint64_t>> keys_in(const Letters& text) const;
  Claim examine(const Seed& seed, const Letters& text, size_t place) const;
  std::vector<Claim> claims_in(const Letters& text) const;

  std::span<const Needle> needles_;
  size_t ngram_;
  double least_overlap_;
  size_t reach_ = 0;
  std::vector<std::vector<bool>> is_own_;  // by item, and by word of its question
  std::vector<Seed> seeds_;                // by key
  // By the length of the keys: Bloom's filter, with a key's bits in one word. It spares most look-ups.
  std::map<size_t, std::vector<uint64_t>> filters_;
};

}  // namespace assay
