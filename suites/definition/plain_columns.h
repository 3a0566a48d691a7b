#pragma once

#include <optional>

#include "suites/data/table.h"

namespace assay {

// The list that a cell spells, be it as a map from the letters A, B and so on.
std::optional<Value::List> choices_in(const Value& cell);

// Gives columns such as `Prompt`, `Option A` and `Correct Answer` the names that a multiple-choice file has
// in the manual. Unless that makes it one, the table stays as it is.
void rename_plain_columns(Table& table);

}  // namespace assay
