#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guardrails/detectors/views.h"

namespace assay::guard {

// What stands for the end of a sentence or a paragraph.
inline constexpr std::string_view kFullStop = ".";

// A run of letters and digits, a Chinese or Japanese character, a full stop, one of : < > [ ], or "##" for
// any ruled line.
struct SpeltWord {
  std::string spelling;  // in small letters, without apostrophes
  TextSpan span;
  bool follows_pause = false;  // punctuation, or the start of a line
};

// The text has been folded to Latin.
std::vector<SpeltWord> spelt_words_of(std::string_view text);

}  // namespace assay::guard
