#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "suites/data/table.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

inline Table read_saved(std::string_view name, std::string_view content, const ReadOptions& options = {}) {
  const TempFolder folder;
  return read_table(folder.write(name, content), options);
}

// As JSON, so that the order of the keys counts and a failure is easy to read.
inline std::string rows_of(const Table& table) {
  Value::List rows;
  for (const Row& row : table.rows) rows.push_back(row.fields);
  return to_json(rows);
}

inline std::vector<int> lines_of(const Table& table) {
  std::vector<int> lines;
  lines.reserve(table.rows.size());
  for (const Row& row : table.rows) lines.push_back(row.line);
  return lines;
}

inline ::testing::AssertionResult refuses_file(std::string_view name, std::string_view content,
                                               const std::vector<std::string>& parts,
                                               const ReadOptions& options = {}) {
  return refuses([&] { read_saved(name, content, options); }, parts);
}

}  // namespace assay::testing
