#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "suites/data/table.h"
#include "suites/definition/expression.h"

namespace assay {

// One form in which a split's rows may be found.
struct DataSource {
  Place place;
  std::vector<Expression> files;  // relative names to look for; a download is saved under the first
  std::optional<Table> rows;      // given in the definition itself
  ReadOptions reading;
  std::vector<std::string> unnested;  // columns that hold lists of rows, outermost first
  std::optional<Expression> where;
  std::vector<std::pair<std::string, Expression>> derived;  // columns to add, so that all forms look alike

  std::optional<Expression> url;
  std::string sha256;
  std::optional<Expression> row_count;

  std::string interleaved;  // a column whose values take turns, so that the first rows have them all
};

// The forms of one split, in order of preference.
using Split = std::vector<DataSource>;

Split read_split(const Field& field);

struct DataFolders {
  std::optional<std::filesystem::path> suite;  // where the suite's own file is
  std::optional<std::filesystem::path> data;   // --data; with it, nothing is downloaded unasked
};

// The first form that is there; failing that, the download. `subset` holds the variables of the file names.
Table load_split(const Split& split, const Value& subset, const DataFolders& folders);

bool is_at_hand(const Split& split, const Value& subset, const DataFolders& folders);

// Makes sure that the split's download is in `folder`, whole and checked. Nothing if it has none.
std::optional<Table> fetch_split(const Split& split, const Value& subset,
                                 const std::filesystem::path& folder);

std::filesystem::path dataset_cache_folder();

}  // namespace assay
