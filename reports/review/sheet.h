// A sheet of outputs for people to rate blind, and the key that says whose they are.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/review/scale.h"
#include "reports/run/run.h"

namespace assay {

struct SheetRow {
  std::string code;  // all that the sheet says of it
  std::string suite;
  std::string id;
  std::vector<size_t> runs;  // whose output it shows; or whose are A and B
  std::string digest;        // of what it shows
};

struct SheetKey {
  std::vector<std::string> folders;  // of the runs
  bool is_of_preference = false;
  RatingScale scale;
  std::vector<std::string> criteria;
  std::vector<SheetRow> rows;

  // "rating (1-5)".
  std::string heading_of(const std::string& criterion) const { return criterion + " (" + scale.hint() + ")"; }
};

struct SheetOptions {
  // With none, two runs are set side by side, and any other number are rated from 1 to 5.
  std::optional<RatingScale> scale;
  std::vector<std::string> criteria;
  std::optional<size_t> limit;  // of items; a seed picks the same ones from any run
  uint32_t seed = 0;
};

// Of the items for which every run has an output.
SheetKey draw_sheet(std::span<const Run> runs, const SheetOptions& options);

// The items that each row shows. It refuses runs that are not as they were when the sheet was drawn.
using ShownItems = std::vector<std::vector<const ItemRecord*>>;
ShownItems items_shown(const SheetKey& key, std::span<const Run> runs);

// With the mark by which Excel knows UTF-8.
std::string sheet_csv(const SheetKey& key, std::span<const Run> runs);

Value to_value(const SheetKey& key);
SheetKey read_sheet_key(const Field& file);

}  // namespace assay
