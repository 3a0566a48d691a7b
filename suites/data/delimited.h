#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/data/layout.h"
#include "suites/data/table.h"

namespace assay {

// Fills in the table's header line and rows. With `columns` there is no header. A column that has cells but
// no name, such as the index that pandas writes first, is called `column_1` and so on by its place.
void read_delimited(std::string_view text, const Layout& layout, const std::vector<std::string>& columns,
                    Table& table);

}  // namespace assay
