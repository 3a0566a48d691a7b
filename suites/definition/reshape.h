#pragma once

#include "suites/definition/data_source.h"

namespace assay {

// Applies a source's `unnest`, `where` and `derive`, in that order.
Table reshape(Table table, const DataSource& source);

// Gives each row the other table's row of the same number, as a column.
void join(Table& table, const std::string& name, const Table& other);

// A map from the text of that column to its row.
Value rows_by(const Table& table, const std::string& key);

}  // namespace assay
