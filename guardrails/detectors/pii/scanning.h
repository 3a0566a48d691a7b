// The small moves that the scanners are made of. They know ASCII alone, since a view has put all that it can
// in ASCII.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/ascii.h"

namespace assay::guard::pii {

constexpr size_t kNowhere = std::string_view::npos;

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_graphic(char byte) { return byte > ' ' && byte < 0x7F; }
constexpr char lower(char byte) { return is_upper(byte) ? static_cast<char>(byte + ('a' - 'A')) : byte; }
constexpr bool is_hex(char byte) { return is_digit(byte) || (lower(byte) >= 'a' && lower(byte) <= 'f'); }

using assay::is_among;
constexpr bool is_among(std::string_view word, std::initializer_list<std::string_view> set) {
  return std::ranges::find(set, word) != set.end();
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

// 0 past either end: an offset that went below zero has wrapped around.
constexpr char peek(std::string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }

constexpr std::string_view between(std::string_view text, size_t begin, size_t end) {
  return text.substr(begin, end - begin);
}

// Up to that many bytes.
constexpr std::string_view before(std::string_view text, size_t at, size_t most) {
  return between(text, at - std::min(at, most), at);
}

template <class Predicate>
constexpr size_t run_end(std::string_view text, size_t at, Predicate belongs) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

template <class Predicate>
constexpr size_t run_begin(std::string_view text, size_t at, Predicate belongs) {
  while (at > 0 && belongs(text[at - 1])) --at;
  return at;
}

// Whether an escape such as JSON's \n or a URL's %3D ends here. Its letters belong to no word.
constexpr bool follows_escape(std::string_view text, size_t at) {
  return (peek(text, at - 2) == '\\' && is_among(peek(text, at - 1), "nrt")) ||
         (peek(text, at - 3) == '%' && is_among(peek(text, at - 2), "023") && is_hex(peek(text, at - 1)));
}

constexpr bool starts_word(std::string_view text, size_t at) {
  return !is_alnum(peek(text, at - 1)) || follows_escape(text, at);
}

// In a layout, # is a digit, h is a hexadecimal one, and all else is itself.
constexpr bool fits(std::string_view text, std::string_view layout) {
  return std::ranges::equal(text, layout, [](char byte, char place) {
    return place == '#' ? is_digit(byte) : place == 'h' ? is_hex(byte) : byte == place;
  });
}

// Of a few digits.
constexpr int value_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

}  // namespace assay::guard::pii
