#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "guardrails/detectors/views.h"

namespace assay::guard {

// A run of letters and digits, or one character of a script that is written without spaces.
struct Word {
  TextSpan span;
  uint64_t key;  // the same in any case
};

std::vector<Word> words_of(std::string_view text);

// Whether a word that has this character would go on over its like.
bool is_in_a_word(char32_t code_point);

// Without the spaces around them.
std::vector<TextSpan> sentences_of(std::string_view text);

inline std::string_view part_of(std::string_view text, TextSpan span) {
  return text.substr(span.begin, span.end - span.begin);
}

}  // namespace assay::guard
