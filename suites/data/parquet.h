#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "suites/data/table.h"

namespace assay {

// Loads the Parquet module from beside the program, the first time that it is needed.
std::vector<Row> read_parquet(std::string_view bytes, const std::string& file);

// Hands over each row's texts and numbers as one line, in parts, and holds only a few rows at a time.
void read_parquet_lines(std::string_view bytes, const std::string& file,
                        const std::function<void(std::string_view)>& take);

}  // namespace assay
