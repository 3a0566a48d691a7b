#pragma once

#include <string_view>

#include "base/field.h"

namespace assay::lm_eval {

// Python writes NaN and the infinities bare, which JSON forbids. They read as null.
Field python_json_document(std::string_view text, const Place& start);

}  // namespace assay::lm_eval
