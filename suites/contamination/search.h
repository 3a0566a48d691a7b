#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "suites/contamination/matcher.h"

namespace assay {

struct Occurrence {
  Appearance appearance;  // its origin is in the file's unpacked text
  size_t file = 0;
  size_t line = 0;  // or Parquet's row, from 1
};

// What a corpus has of one item.
struct Traces {
  static constexpr size_t kMostKept = 5;

  size_t times_found = 0;
  std::vector<Occurrence> best;  // the fullest first, and then the earliest
};

struct Search {
  std::vector<Traces> items;
  size_t bytes = 0;  // unpacked
};

// Each thread holds a few megabytes, however large a file or a line is. Where a file is cut depends on its
// text alone, so any number of threads gives the same result.
Search search_corpus(const Matcher& matcher, std::span<const std::filesystem::path> files, size_t threads);

}  // namespace assay
