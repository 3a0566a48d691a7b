#pragma once

#include <optional>
#include <string>

#include "base/jinja/object.h"

// Objects as Python writes them.
namespace assay::jinja {

// str().
void print(std::string& out, const Object& object);
std::string to_text(const Object& object);

std::string repr(const Object& object);

struct JsonStyle {
  std::optional<std::string> indent;
  std::string comma = ", ";
  std::string colon = ": ";
  bool sort_keys = false;
  bool ascii = false;
};

// json.dumps().
std::string dump_json(const Object& object, const JsonStyle& style);

}  // namespace assay::jinja
