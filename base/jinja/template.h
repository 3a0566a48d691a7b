#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/jinja/dialect.h"
#include "base/value.h"

namespace assay {

// A Jinja template that renders as Jinja2 does when set up for the dialect. What lies outside the supported
// subset is refused by name. Cheap to copy, and safe to use from many threads.
class Template {
 public:
  // `start` is where the source begins; errors name the line counted from there.
  Template(std::string_view source, Place start, jinja::Dialect dialect = jinja::Dialect::prompt);

  // `variables` is a map.
  std::string render(const Value& variables) const;

  // If the source is exactly one {{ expression }}, a trailing newline aside, its value with its type.
  // Otherwise what `render` gives.
  Value evaluate(const Value& variables) const;

 private:
  struct Program;

  std::shared_ptr<const Program> program_;
};

}  // namespace assay
