// Filled sheets, as scores of runs.
#pragma once

#include "reports/review/sheet.h"
#include "reports/run/summary.h"

namespace assay {

// By row of the key; nothing for one that was left blank. A preference has its blind taken off: 0 is for the
// first run, 1 a tie and 2 for the second.
using Levels = std::vector<std::optional<size_t>>;

struct Rater {
  std::string name;
  std::vector<Levels> levels;         // by criterion
  std::vector<std::string> comments;  // by row
};

// A preference as it was written, or the other way round.
size_t unblinded(const SheetKey& key, const SheetRow& row, size_t level);

// "human_rating".
inline std::string metric_of(const std::string& criterion) { return "human_" + criterion; }

// Gives the key's run of that number a metric for each criterion: the mean of an item's raters, or the share
// of them that preferred it, with a tie as half. Returns the summaries of those metrics alone.
std::vector<SuiteSummary> add_ratings(Run& run, size_t number, const SheetKey& key,
                                      std::span<const Rater> raters);

}  // namespace assay
