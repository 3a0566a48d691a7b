#pragma once

#include <span>
#include <vector>

#include "metrics/paired/difference.h"
#include "reports/run/run.h"

namespace assay {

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

// Of two items with one id.
bool is_same_item(const ItemRecord& a, const ItemRecord& b);

Pairing pair_items(const SuiteRun& baseline, const SuiteRun& candidate);

// The baseline's metric as the two runs can be compared on it; nothing if the candidate lacks it.
std::optional<Metric> shared_metric(const Metric& metric, const SuiteRun& candidate);

// Each pair's cluster, numbered in order of appearance. A pair that has none is one of its own.
std::vector<size_t> number_clusters(std::span<const ItemPair> pairs);

// Of the pairs that have the metric on both sides.
PairedSample sample_of(const Metric& metric, std::span<const ItemPair> pairs);

// The one whose slices count: the baseline's, unless that is from lm-eval.
inline const ItemRecord& sliced_side(const ItemPair& pair) {
  return pair.baseline->digest.empty() ? *pair.candidate : *pair.baseline;
}

// Null if the item has no slice of that kind.
const std::string* slice_of(const ItemRecord& item, std::string_view kind);

}  // namespace assay
