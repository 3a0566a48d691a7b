#include "metrics/text/repetition.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

// Writers seldom repeat words, but rules, blank rows of tables and arrays of zeros repeat by design.
bool is_loop(size_t length, size_t copies, bool has_letter) {
  constexpr size_t kWiderThanARule = 200;
  constexpr size_t kLongerThanAPhrase = 60;
  constexpr size_t kSeveral = 3;
  constexpr size_t kMany = 10;
  if (length >= kWiderThanARule) return copies >= (has_letter ? kSeveral : kMany);
  return has_letter && length >= kLongerThanAPhrase && copies >= kMany;
}

// A prefix's shortest period is its length less its longest border, and Knuth, Morris and Pratt's table gives
// the borders of all prefixes in linear time.
bool starts_with_a_loop(std::u32string_view text) {
  std::vector<size_t> borders(text.size() + 1);  // by the prefix's length
  bool has_letter = false;
  for (size_t length = 2; length <= text.size(); ++length) {
    const char32_t last = text[length - 1];
    size_t border = borders[length - 1];
    while (border > 0 && text[border] != last) border = borders[border];
    borders[length] = text[border] == last ? border + 1 : 0;
    has_letter = has_letter || u_isalpha(static_cast<UChar32>(last));
    if (is_loop(length, length / (length - borders[length]), has_letter)) return true;
  }
  return false;
}

}  // namespace

bool ends_in_a_loop(std::string_view text) {
  std::u32string backwards = code_points(text);
  std::ranges::reverse(backwards);
  // Whitespace, or a character that was cut in two, may follow the loop or be the loop.
  const auto last =
      std::ranges::find_if(backwards, [](char32_t c) { return !is_space(c) && c != U'\uFFFD'; });
  return starts_with_a_loop({last, backwards.end()}) ||
         (last != backwards.begin() && starts_with_a_loop(backwards));
}

}  // namespace assay
