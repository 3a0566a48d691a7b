#pragma once

#include "suites/definition/data_source.h"

namespace assay {

// Applies a source's `unnest`, `where` and `derive`, in that order.
Table reshape(Table table, const DataSource& source);

// A table as templates see it: a map by the text of the column `key`, or with no key a list.
Value as_lookup(const Table& table, const std::string& key);

}  // namespace assay
