#pragma once

#include <string>
#include <vector>

#include "guardrails/detectors/linear.h"

namespace assay::guard {

struct EmbeddedExample {
  std::vector<Features> windows;
  bool is_harmful = false;
  std::string category;
};

using Examples = std::vector<const EmbeddedExample*>;

constexpr size_t kFolds = 5;

// Each has its share of every label and category, and copies of one text stay together.
std::vector<Examples> folds_of(Examples examples, uint64_t seed);
Examples all_but(const std::vector<Examples>& folds, size_t left_out);

// That of its worst window, as a rail takes it.
double score_of(const LinearClassifier& classifier, const EmbeddedExample& example);

// The penalty and the threshold are chosen by scores that each example got while it was held out. At that
// threshold, no category's harmless ones are stopped more often than `most_false_blocks`. Each label needs
// two distinct examples.
LinearClassifier fit_classifier(const Examples& examples, double most_false_blocks, uint64_t seed);

}  // namespace assay::guard
