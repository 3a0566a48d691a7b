#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/tokenizer/pattern.h"

namespace assay::tokenizer {

// A text that has been rewritten, and for each of its bytes the characters of the original that it came from.
struct TracedText {
  std::string text;
  std::vector<Span> origins;

  // Malformed UTF-8 becomes U+FFFD.
  static TracedText of(std::string_view original);

  // Each of these takes a part of `text`.
  TracedText copy(std::string_view part) const;
  Span origin_of(std::string_view part) const;

  void append(std::string_view bytes, Span origin);
};

}  // namespace assay::tokenizer
