#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/value.h"

namespace assay {

struct Row {
  Value fields;  // a map
  int line = 0;  // where it starts in the file; for Parquet, its number from 1
};

struct Table {
  std::string file;
  std::string sha256;   // of the bytes on disk
  int header_line = 0;  // 0 if the format has none
  std::vector<Row> rows;
};

struct ReadOptions {
  std::vector<std::string> columns;  // a delimited file has no header, and these are its names
  std::string rows_key;  // in a JSON object, the key of the list of rows; needless if it has only one such
  bool by_line = false;  // whatever its ending, each line is a row of `text`; a blank one too, but at the end
  std::vector<std::string>
      levels;  // JSON objects lie this deep around lists of texts, and their keys are these columns
};

// Reads JSON Lines, JSON, CSV, TSV, text or Parquet, gzipped or not. There is always at least one row.
// Delimited cells are text, exactly as written. A text file that is no table gives {"text": line} for each
// line that is not blank.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

// By its ending, in any case.
bool is_data_file(const std::filesystem::path& path);

}  // namespace assay
