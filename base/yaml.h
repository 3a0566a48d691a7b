#pragma once

#include <string>

#include "base/field.h"

namespace assay {

// Unquoted scalars are typed by YAML 1.2's core schema, so `no` and `1.10.0` stay text. A repeated key is an
// error, since one of its two values would be lost.
Field yaml_document(const std::string& text, const std::string& file);

// In block style. It reads back as the same value.
std::string to_yaml(const Value& value);

}  // namespace assay
