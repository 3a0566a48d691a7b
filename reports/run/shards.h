#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/run/run.h"
#include "reports/run/summary.h"

namespace assay {

// --shard I/N.
struct RunShard {
  size_t index = 1;  // from 1
  size_t count = 1;
};

RunShard read_run_shard(const Field& text);
std::string to_string(const RunShard& shard);

// Where a shard's items stand among all those of a suite.
struct ShardPlaces {
  std::string suite;
  size_t items = 0;            // in all shards
  std::vector<size_t> places;  // in the order of its journal
};

void write_shard_places(const std::filesystem::path& folder, const std::vector<ShardPlaces>& suites);

// What one process would have written, but for the account of its work.
struct MergedRun {
  Value manifest;
  Run run;
  std::vector<SuiteSummary> summaries;
};

// Takes the folders in any order. Refuses gaps, overlaps, and shards of different runs.
MergedRun merge_runs(const std::vector<std::string>& folders);

}  // namespace assay
