#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/data/table.h"

namespace assay {

// What to make of a file that is one object with a list of objects in it. Only the file's name can tell a
// wrapper around the rows from a single row with a list of messages.
enum class LoneObject { is_row, holds_rows };

// Reads objects one after another, a list of objects, an object that holds such a list, or one of columns.
// Lines end in LF.
std::vector<Row> read_json_rows(std::string_view text, const std::string& file, const std::string& rows_key,
                                LoneObject lone);

// A row for each text, under `text`, with a column for the key of each object that it lies in.
std::vector<Row> read_nested_texts(std::string_view text, const std::string& file,
                                   const std::vector<std::string>& levels);

}  // namespace assay
