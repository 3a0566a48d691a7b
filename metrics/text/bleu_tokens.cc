#include "metrics/text/bleu_tokens.h"

#include <unicode/uchar.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_point_or_comma(char32_t c) { return c == '.' || c == ','; }

bool is_ascii_mark(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  return within('!', '&') || within('(', '+') || c == '/' || within(':', '@') || within('[', '`') ||
         within('{', '~');
}

bool is_number(char32_t c) { return U_GET_GC_MASK(c) & U_GC_N_MASK; }
bool is_punctuation(char32_t c) { return U_GET_GC_MASK(c) & U_GC_P_MASK; }
bool is_symbol(char32_t c) { return U_GET_GC_MASK(c) & U_GC_S_MASK; }

std::u32string set_apart(std::u32string_view text, auto is_chosen) {
  std::u32string spaced;
  spaced.reserve(2 * text.size());
  for (const char32_t c : text) {
    if (is_chosen(c)) {
      spaced += {' ', c, ' '};
    } else {
      spaced += c;
    }
  }
  return spaced;
}

enum class Side { first, second };

// Sets apart one side of each chosen pair of neighbours. As in a regular expression, pairs do not overlap,
// and published scores depend on it: "a.,1" becomes "a . ,1".
std::u32string set_apart(std::u32string_view text, Side side, auto is_chosen) {
  std::u32string spaced;
  spaced.reserve(2 * text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (i + 1 == text.size() || !is_chosen(text[i], text[i + 1])) {
      spaced += text[i];
      continue;
    }
    if (side == Side::first) spaced += ' ';
    spaced += {text[i], ' ', text[i + 1]};
    if (side == Side::second) spaced += ' ';
    ++i;
  }
  return spaced;
}

// The rules come from a script that read SGML. Their order counts: "&amp;lt;" is "<".
std::string without_markup(std::string text) {
  boost::replace_all(text, "<skipped>", "");
  boost::replace_all(text, "-\n", "");
  boost::replace_all(text, "&quot;", "\"");
  boost::replace_all(text, "&amp;", "&");
  boost::replace_all(text, "&lt;", "<");
  boost::replace_all(text, "&gt;", ">");
  return text;
}

}  // namespace

std::u32string tokenize_13a(std::string_view text) {
  std::u32string line = code_points(' ' + without_markup(std::string(strip_right(text))) + ' ');
  line = set_apart(line, is_ascii_mark);
  line = set_apart(line, Side::second, [](auto a, auto b) { return is_point_or_comma(b) && !is_digit(a); });
  line = set_apart(line, Side::first, [](auto a, auto b) { return is_point_or_comma(a) && !is_digit(b); });
  return set_apart(line, Side::second, [](auto a, auto b) { return is_digit(a) && b == '-'; });
}

std::u32string tokenize_international(std::string_view text) {
  std::u32string line = code_points(strip_right(text));
  line = set_apart(line, Side::second, [](auto a, auto b) { return is_punctuation(b) && !is_number(a); });
  line = set_apart(line, Side::first, [](auto a, auto b) { return is_punctuation(a) && !is_number(b); });
  return set_apart(line, is_symbol);
}

}  // namespace assay
