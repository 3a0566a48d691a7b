#include "suites/contamination/letters.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <unordered_map>

#include "base/text.h"
#include "guardrails/detectors/words.h"
#include "suites/contamination/markup.h"

namespace assay {
namespace {

constexpr char kGap = 0;
constexpr char kNotPlain = 1;

constexpr std::array<char, 256> kPlain = [] {
  std::array<char, 256> table{};
  for (size_t byte = 0x80; byte < table.size(); ++byte) table[byte] = kNotPlain;
  table['\\'] = table['<'] = table['&'] = kNotPlain;
  for (char digit = '0'; digit <= '9'; ++digit) table[digit] = digit;
  for (char letter = 'a'; letter <= 'z'; ++letter) table[letter] = table[letter - 'a' + 'A'] = letter;
  return table;
}();

// What one character turns into.
struct Folded {
  std::string letters;
  bool ends_word = false;  // with no letters it is a gap; with some, a word by itself
};

Folded fold(char32_t code_point) {
  UErrorCode status = U_ZERO_ERROR;
  // By way of the capital, which is all that a dotless i has in common with an i.
  icu::UnicodeString text(u_toupper(static_cast<UChar32>(code_point)));
  text = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(text, status);
  text = icu::Normalizer2::getNFKDInstance(status)->normalize(text, status);
  Folded folded;
  bool has_gap = false;
  for (int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const auto part = static_cast<char32_t>(text.char32At(at));
    const uint32_t category = U_GET_GC_MASK(part);
    if ((category & (U_GC_L_MASK | U_GC_N_MASK)) != 0) {
      append_code_point(folded.letters, part);
      folded.ends_word |= !guard::is_in_a_word(part);
    } else {
      has_gap |= (category & U_GC_M_MASK) == 0;
    }
  }
  if (folded.letters.empty()) folded.ends_word = has_gap;
  return folded;
}

const Folded& remembered_fold(char32_t code_point) {
  thread_local std::unordered_map<char32_t, Folded> known;
  const auto found = known.find(code_point);
  return found != known.end() ? found->second : known[code_point] = fold(code_point);
}

// Of `\uXXXX` with any number of backslashes, as in JSON within JSON. It moves past one that it finds.
std::optional<char32_t> read_unit(std::string_view source, size_t& at) {
  const size_t letter = source.find_first_not_of('\\', at);
  if (letter == at || letter == std::string_view::npos || letter + 5 > source.size() ||
      (source[letter] | 0x20) != 'u')
    return std::nullopt;
  uint16_t unit = 0;
  const char* digits = source.data() + letter + 1;
  if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
  at = letter + 5;
  return unit;
}

// Nothing tells a tab from the start of LaTeX's \times. Both lose their t, in an item as in a corpus, and so
// the two agree however often either was escaped.
char32_t read_escape(std::string_view source, size_t& at) {
  if (const auto unit = read_unit(source, at)) {
    size_t after = at;
    const auto trail = U16_IS_LEAD(*unit) ? read_unit(source, after) : std::nullopt;
    if (!trail || !U16_IS_TRAIL(*trail)) return U16_IS_SURROGATE(*unit) ? ' ' : *unit;
    at = after;
    return U16_GET_SUPPLEMENTARY(*unit, *trail);
  }
  at = std::min(source.find_first_not_of('\\', at), source.size());
  if (at < source.size() && std::string_view("bfnrtBFNRT").find(source[at]) != std::string_view::npos) ++at;
  return ' ';
}

// A byte that is no UTF-8 is taken for Latin-1.
char32_t read_character(std::string_view source, size_t& at) {
  if (source[at] == '\\') return read_escape(source, at);
  if (source[at] == '<') return read_tag(source, at);
  if (source[at] == '&') return read_entity(source, at);
  const size_t begin = at;
  const char32_t code_point = next_code_point(source, at);
  if (code_point != U'\uFFFD' || source.substr(begin).starts_with("\uFFFD")) return code_point;
  at = begin + 1;
  return static_cast<unsigned char>(source[begin]);
}

}  // namespace

Letters::Letters(std::string_view source) {
  read(source);
  starts_.shrink_to_fit();
  origins_.shrink_to_fit();
}

void Letters::read(std::string_view source) {
  text_.resize(source.size() + kPadding);
  // With its gap, a word takes two bytes at the least.
  starts_.resize(source.size() / 2 + 2);
  origins_.resize(starts_.size());
  char* text = text_.data();
  uint32_t* const starts = starts_.data();
  uint32_t* const origins = origins_.data();
  size_t size = 0;
  size_t words = 0;
  bool is_open = false;
  for (size_t at = 0; at < source.size();) {
    // All is written ahead, and kept by counting it: a branch at each word's end could not be predicted.
    starts[words] = size;
    origins[words] = at;
    if (const char plain = kPlain[static_cast<unsigned char>(source[at])]; plain != kNotPlain) [[likely]] {
      const bool is_letter = plain != kGap;
      text[size] = plain;
      size += static_cast<size_t>(is_letter);
      words += static_cast<size_t>(is_letter && !is_open);
      is_open = is_letter;
      ++at;
      continue;
    }
    const auto& [letters, ends_word] = remembered_fold(read_character(source, at));
    if (const size_t needed = size + letters.size() + source.size() - at + kPadding; needed > text_.size()) {
      text_.resize(needed);
      text = text_.data();
    }
    size += letters.copy(text + size, letters.size());
    if (!letters.empty() && (ends_word || !is_open)) ++words;
    is_open = !ends_word && (is_open || !letters.empty());
  }
  starts[words] = size;
  starts_.resize(words + 1);
  origins_.resize(words);
}

bool Letters::is_border(size_t place) const { return std::ranges::binary_search(starts_, place); }

size_t Letters::origin_of(size_t place) const {
  return origins_[std::ranges::upper_bound(starts_, place) - starts_.begin() - 1];
}

}  // namespace assay
