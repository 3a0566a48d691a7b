// Finds phrases in a sequence of words. A phrase is a line of steps, parted by spaces:
//
//   drop|set_aside|$dismiss   any one of these terms; $ names a class of them
//   rule(s)  neu(e/en)        a word with or without one of these endings
//   the?                      a step that may be missing, though not the first
//   ~3                        up to so many words of the same sentence
//   ^                         first: a clause begins here, or a word of the class `opener` is just before
//   ,                         a clause ends here, or such a word follows
//
// A phrase has a greatest length, so the time is linear in the text's.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "guardrails/detectors/cues/lexicon.h"

namespace assay::guard {

struct PhraseMatch {
  size_t phrase;  // counted in the order of adding
  size_t first_word;
  size_t end_word;
  TextSpan span;
  bool has_pause;
};

class PhraseBook {
 public:
  // A map from each class's name to its terms, parted by spaces. A class may name those above it.
  explicit PhraseBook(const Field& classes);

  void add(std::string_view phrase, const Field& source);

  // In order of their first words, and then of adding. The text has been folded to Latin.
  std::vector<PhraseMatch> find(std::string_view text) const;

 private:
  using TermId = uint32_t;
  using TermSet = std::vector<bool>;

  // A node in a tree of words. Term 0 is the root.
  struct Term {
    TermId parent = 0;
    size_t length = 0;
    std::vector<std::pair<WordId, TermId>> children;
    std::vector<size_t> opens;  // these phrases
  };
  struct Step {
    TermSet terms;
    size_t gap = 0;  // before it
    bool is_optional = false;
    bool is_pause = false;
  };
  struct Phrase {
    bool opens_clause = false;
    std::vector<Step> steps;
  };
  struct Reading {
    std::vector<Token> tokens;
    std::vector<TermId> longest;  // that begins at each
  };

  TermId child_of(TermId parent, WordId word) const;
  TermId add_term(std::string_view spelling);
  std::vector<TermId> add_terms(std::string_view list, char separator, const Field& source);
  bool is_opener(const Token& token) const;
  std::optional<size_t> end_of(std::span<const Step> steps, const Reading& reading, size_t at) const;

  Lexicon lexicon_;
  WordId full_stop_;
  std::vector<Term> terms_{1};
  std::vector<TermId> term_of_word_;  // the root's children, which are too many to search
  std::map<std::string, std::vector<TermId>, std::less<>> classes_;
  TermSet openers_;
  std::vector<Phrase> phrases_;
};

}  // namespace assay::guard
