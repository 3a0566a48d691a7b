#pragma once

#include <initializer_list>
#include <string_view>

#include "base/value.h"

namespace assay {

using KeyPath = std::initializer_list<std::string_view>;

// For result files, where an older or a foreign one may lack any key. Null if any step is absent.
inline Value at(const Value& root, KeyPath path) {
  const Value* value = &root;
  for (const std::string_view key : path) {
    if (value = value->find(key); value == nullptr) return {};
  }
  return *value;
}

}  // namespace assay
