#pragma once

#include <functional>
#include <string>

#include "base/field.h"

namespace assay::guard {

// Returns the keyword that the value breaks, or nothing.
using SchemaCheck = std::function<std::string(const Value&)>;

// Refuses by name any keyword that it would not enforce. Patterns are RE2's.
SchemaCheck compile_schema(const Field& schema);

}  // namespace assay::guard
