#pragma once

#include "base/jinja/object.h"

// Checks for the chat dialect. There a name that is not found is no error, so whatever Python would find or
// forbid must be refused, lest it quietly render as nothing.
namespace assay::jinja {

constexpr int64_t kLongestChatRange = 100'000;  // Jinja2's MAX_RANGE

// For a variable that is not set.
void refuse_python_variable(std::string_view name, bool in_macro);

void refuse_python_attribute(const Object& owner, std::string_view name);

// For an attribute that is stored in a namespace.
void refuse_private_name(const Object& name);

// Few of Python's methods take name=value.
void refuse_method_keywords(std::string_view method, const Pairs& keywords);

}  // namespace assay::jinja
