#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/value.h"

namespace assay::instructions {

// Takes well-formed UTF-8 that is not blank.
using Check = std::function<bool(std::string_view)>;

// What an instruction of this kind, with these arguments, asks of a response.
Check make_check(const std::string& kind, const Value& arguments, const Place& place);

}  // namespace assay::instructions
