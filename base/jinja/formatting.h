#pragma once

#include "base/jinja/object.h"

// Python's two ways to put values into text. Widths, precisions and the like are refused.
namespace assay::jinja {

// pattern % values, with %s and %d. Anything but a tuple is one value.
Object format_percent(const Object& pattern, const Object& values);

// pattern.format(...), with {}, {0} and {name}.
Object format_braces(std::string_view pattern, const List& arguments, const Pairs& keywords);

}  // namespace assay::jinja
