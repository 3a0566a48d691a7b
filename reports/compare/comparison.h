#pragma once

#include <span>
#include <string>
#include <vector>

#include "metrics/paired/difference.h"
#include "reports/run/run.h"

namespace assay {

// Something that was not the same in two runs, such as "model" or "precision". Both sides are short text.
struct Change {
  std::string what;
  std::string baseline;
  std::string candidate;
  bool is_noise = false;  // it changes last bits, so some flips may not be the model's doing
};

struct ItemPair {
  const ItemRecord* baseline;
  const ItemRecord* candidate;
};

// Items pair by id and digest. Each of the baseline's is in just one of the first four lists.
struct Pairing {
  std::vector<ItemPair> pairs;
  std::vector<const ItemRecord*> removed;
  std::vector<const ItemRecord*> changed;
  std::vector<const ItemRecord*> failed;  // an error on either side
  std::vector<const ItemRecord*> added;   // the candidate's
};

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

// Refuses runs with other shots, scorers or judges.
Comparison compare(const Run& baseline, const Run& candidate);

// Sentences on all that a reader must not miss: missing suites, metrics and items, and changes that are
// noise.
std::vector<std::string> warnings_of(const Comparison& comparison);

Value to_value(const Difference& difference);
// comparison.json, of one baseline and any number of candidates.
Value to_value(std::span<const Comparison> comparisons);

}  // namespace assay
