#pragma once

#include <span>
#include <string>
#include <vector>

#include "reports/compare/changes.h"
#include "reports/compare/pairing.h"

namespace assay {

struct SliceDifference {
  std::string kind;   // "category"
  std::string value;  // "stem"
  Difference difference;
  std::optional<double> holm_p_value;  // among all of this metric's slices
};

struct MetricComparison {
  Metric metric;
  Difference whole;
  std::vector<SliceDifference> slices;  // worst first
};

struct SuiteComparison {
  const SuiteRun* baseline;
  const SuiteRun* candidate;
  Pairing pairing;
  std::vector<MetricComparison> metrics;     // those that both have
  std::vector<std::string> missing_metrics;  // the baseline's others

  const std::string& name() const { return baseline->name; }
};

// It points into both runs.
struct Comparison {
  const Run* baseline;
  const Run* candidate;
  std::vector<Change> changes;
  std::vector<SuiteComparison> suites;      // those that both have
  std::vector<std::string> missing_suites;  // the baseline's others
  std::vector<std::string> added_suites;
};

// Both refuse runs with other shots, scorers or judges.
void expect_comparable(const Run& baseline, const Run& candidate);
Comparison compare(const Run& baseline, const Run& candidate);

// --no-text, for a comparison and the two runs that it points into. It comes after comparing, since an item
// from lm-eval is known by its text.
void remove_text(Comparison& comparison, Run& baseline, Run& candidate);

// Sentences on all that a reader must not miss: missing suites, metrics and items, and changes that are
// noise.
std::vector<std::string> warnings_of(const Comparison& comparison);

// For a terminal.
std::string comparison_table(const Comparison& comparison);

Value to_value(const Difference& difference);
// comparison.json, of one baseline and any number of candidates.
Value to_value(std::span<const Comparison> comparisons);

}  // namespace assay
