// A cue is one kind of evidence, with the phrases that show it. Weights add up, and 1 is just enough.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guardrails/detectors/cues/phrase_book.h"

namespace assay::guard {

struct Cue {
  std::string type;
  double weight = 0;
  double retrieved_weight = 0;
  size_t within = 0;  // it counts only if it begins among this many first words
};

struct CueMatch {
  const Cue* cue;
  size_t first_word;
  TextSpan span;
};

class CueSet {
 public:
  CueSet(const Field& classes, const std::vector<Field>& cue_maps);

  // In order of their first words. The text has been folded to Latin.
  std::vector<CueMatch> find(std::string_view text) const;

 private:
  struct Role {
    size_t cue;
    bool is_exception;  // it cancels those of its cue's matches that begin inside it
  };

  void add(const Field& cue);

  PhraseBook book_;
  std::vector<Cue> cues_;
  std::vector<Role> roles_;  // of each phrase
};

// One of the YAML files in this folder.
Field cue_file(const std::string& name);

// 0.5 for a weight of 1, and each further 1 halves the doubt that is left.
double score_of(double weight);

}  // namespace assay::guard
