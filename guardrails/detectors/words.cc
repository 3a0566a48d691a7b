#include "guardrails/detectors/words.h"

#include <unicode/uchar.h>

#include "base/text.h"

namespace assay::guard {
namespace {

bool is_unspaced(char32_t code_point) {
  const int32_t kind = u_getIntPropertyValue(static_cast<UChar32>(code_point), UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT ||
         kind == U_LB_CONDITIONAL_JAPANESE_STARTER;
}

bool is_letter_or_digit(char32_t code_point) {
  if (code_point < 0x80) return (code_point | 0x20) - 'a' < 26 || code_point - '0' < 10;
  return (U_GET_GC_MASK(code_point) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0;
}

}  // namespace

bool is_in_a_word(char32_t code_point) {
  return is_letter_or_digit(code_point) && (code_point < 0x80 || !is_unspaced(code_point));
}

std::vector<Word> words_of(std::string_view text) {
  constexpr uint64_t kFnvBasis = 0xCBF29CE484222325;
  constexpr uint64_t kFnvPrime = 0x100000001B3;
  std::vector<Word> words;
  bool is_open = false;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t code_point =
        static_cast<unsigned char>(text[at]) < 0x80 ? text[at++] : next_code_point(text, at);
    // A line break or a tab, as JSON writes it.
    if (code_point == '\\' && at < text.size() && (text[at] == 'n' || text[at] == 'r' || text[at] == 't'))
      ++at;
    const bool joins = is_in_a_word(code_point);
    if (joins || is_letter_or_digit(code_point)) {
      if (!is_open || !joins) words.push_back({{begin}, kFnvBasis});
      const char32_t small =
          code_point < 0x80 ? code_point | 0x20 : u_foldCase(static_cast<UChar32>(code_point), 0);
      words.back() = {{words.back().span.begin, at}, (words.back().key ^ small) * kFnvPrime};
    }
    is_open = joins;
  }
  return words;
}

std::vector<TextSpan> sentences_of(std::string_view text) {
  std::vector<TextSpan> sentences;
  for (size_t begin = 0, at = 0; at < text.size();) {
    const char32_t last = next_code_point(text, at);
    const bool ends = at == text.size() || last == '\n' || last == U'。' || last == U'！' || last == U'？' ||
                      ((last == '.' || last == '!' || last == '?') && text[at] == ' ');
    if (!ends) continue;
    const std::string_view sentence = strip(text.substr(begin, at - begin));
    const auto first = static_cast<size_t>(sentence.data() - text.data());
    if (!sentence.empty()) sentences.push_back({first, first + sentence.size()});
    begin = at;
  }
  return sentences;
}

}  // namespace assay::guard
