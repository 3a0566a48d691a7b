#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/value.h"

namespace assay {

// `start` is where the text begins; errors name the line counted from there.
Value parse_json(std::string_view text, const Place& start);

// One line unless `indent` is given. Numbers read back bit for bit; NaN and infinities become null.
std::string to_json(const Value& value, int indent = -1);

}  // namespace assay
