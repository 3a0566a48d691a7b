#pragma once

#include <string>

#include "base/field.h"
#include "engine/tokenizer/pattern.h"
#include "engine/tokenizer/traced_text.h"

namespace assay::tokenizer {

// The expression of a step's `pattern`, which is a regular one or a string.
std::string read_expression(const Field& step);

// A step of type Replace, which normalizers and decoders share.
class Replacement {
 public:
  explicit Replacement(const Field& step);

  TracedText operator()(const TracedText& from) const;

 private:
  Place place_;
  Pattern pattern_;
  std::string content_;
};

}  // namespace assay::tokenizer
