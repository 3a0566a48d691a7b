#pragma once

#include <cstddef>
#include <string_view>

#include "suites/data/records.h"

namespace assay {

// How a delimited file was saved, judged by its first rows.
struct Layout {
  Delimiting dialect;
  size_t title_rows = 0;    // records above the header
  bool is_evident = false;  // it is a table even if its name does not say so
};

// `usual` is the delimiter that the file's ending implies. `columns` is 0 if the file has a header.
Layout find_layout(std::string_view text, char usual, size_t columns);

}  // namespace assay
