#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/data/table.h"

namespace assay {

// Loads the Parquet module from beside the program, the first time that it is needed.
std::vector<Row> read_parquet(std::string_view bytes, const std::string& file);

}  // namespace assay
