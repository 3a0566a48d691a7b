#include "suites/instructions/words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "suites/instructions/pattern.h"

namespace assay::instructions {
namespace {

// Unicode's \w (UTS #18). It has the marks, without which a Hindi word would break at each vowel.
bool is_word_character(char32_t code_point) {
  const auto c = static_cast<UChar32>(code_point);
  return (U_GET_GC_MASK(c) & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) != 0 || u_isUAlphabetic(c) ||
         u_hasBinaryProperty(c, UCHAR_JOIN_CONTROL);
}

// Python's \w. It lacks the marks, so the variation selector of an emoji does not hide the word after it.
bool continues_word(char32_t code_point) {
  return code_point == '_' ||
         (U_GET_GC_MASK(static_cast<UChar32>(code_point)) & (U_GC_L_MASK | U_GC_N_MASK)) != 0;
}

bool has_only_case(std::string_view text, UProperty wanted) {
  bool found = false;
  for (size_t offset = 0; offset < text.size();) {
    const auto c = static_cast<UChar32>(next_code_point(text, offset));
    if (!u_hasBinaryProperty(c, UCHAR_CASED)) continue;
    if (!u_hasBinaryProperty(c, wanted)) return false;
    found = true;
  }
  return found;
}

template <class Predicate>
std::vector<std::string_view> runs_of(std::string_view text, Predicate belongs) {
  std::vector<std::string_view> runs;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    size_t length = 0;
    while (end < text.size() && belongs(next_code_point(text, end))) length = end - start;
    if (length > 0) runs.push_back(text.substr(start, length));
  }
  return runs;
}

}  // namespace

bool is_upper_case(std::string_view text) { return has_only_case(text, UCHAR_UPPERCASE); }

bool is_lower_case(std::string_view text) { return has_only_case(text, UCHAR_LOWERCASE); }

std::string fold_case(std::string_view text) {
  std::string folded;
  for (size_t offset = 0; offset < text.size();) {
    const auto c = static_cast<UChar32>(next_code_point(text, offset));
    append_code_point(folded, static_cast<char32_t>(u_tolower(u_toupper(c))));
  }
  return folded;
}

std::vector<std::string_view> split_at_spaces(std::string_view text) {
  return runs_of(text, [](char32_t code_point) { return !is_space(code_point); });
}

size_t count_words(std::string_view text) { return runs_of(text, is_word_character).size(); }

bool contains_word(std::string_view text, std::string_view word) {
  for (size_t start = text.find(word); start != std::string_view::npos; start = text.find(word, start + 1)) {
    size_t before = start;
    size_t after = start + word.size();
    if ((before == 0 || !continues_word(previous_code_point(text, before))) &&
        (after == text.size() || !continues_word(next_code_point(text, after)))) {
      return true;
    }
  }
  return false;
}

std::string_view first_word(std::string_view text) {
  const std::vector<std::string_view> words = split_at_spaces(text);
  std::string_view word = words.empty() ? "" : words.front();
  while (word.starts_with('\'')) word.remove_prefix(1);
  while (word.starts_with('"')) word.remove_prefix(1);
  return word.substr(0, word.find_first_of(".,?!'\""));
}

size_t count_capital_words(std::string_view text) {
  // Each rule puts spaces where the Treebank has a border between words.
  static const std::pair<Pattern, const char*> rules[] = {
      {Pattern(R"([][(){}<>"`«»“”„‘’‒-―;@#$%&?!*]|--|\.\.|'')"), " "},
      {Pattern("[:,]([^0-9]|$)"), R"( \1)"},
      {Pattern(R"((?i)('(?:s|m|d|ll|re|ve)|n't)[.']*(?:\s|$))"), R"( \1 )"},
      {Pattern(R"(\b(CAN)(NOT)\b|\b(GON|WAN)(NA)\b|\b(GOT)(TA)\b|\b(GIM|LEM)(ME)\b)"),
       R"(\1\3\5\7 \2\4\6\8)"},
  };
  std::string spaced(text);
  for (const auto& [pattern, rewrite] : rules) spaced = pattern.replace_all(spaced, rewrite);
  return static_cast<size_t>(std::ranges::count_if(split_at_spaces(spaced), is_upper_case));
}

}  // namespace assay::instructions
