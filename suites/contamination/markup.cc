#include "suites/contamination/markup.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>

namespace assay {
namespace {

constexpr size_t kLongestTag = 400;
constexpr size_t kLongestName = 10;

constexpr auto kTags = std::to_array<std::string_view>(
    {"a",      "b",   "blockquote", "br",    "code",  "div",  "em", "font", "h1",  "h2",    "h3",
     "h4",     "i",   "img",        "label", "li",    "mark", "ol", "p",    "pre", "small", "span",
     "strong", "sub", "sup",        "table", "tbody", "td",   "th", "tr",   "u",   "ul"});
constexpr auto kAccents =
    std::to_array<std::string_view>({"acute", "cedil", "circ", "grave", "ring", "tilde", "uml"});

// The letters and digits that start the text, in lower case.
std::string name_at(std::string_view text) {
  std::string name;
  for (const unsigned char byte : text.substr(0, kLongestName)) {
    if (std::isalnum(byte) == 0) break;
    name += static_cast<char>(std::tolower(byte));
  }
  return name;
}

}  // namespace

char32_t read_tag(std::string_view source, size_t& at) {
  const std::string_view rest = source.substr(++at, kLongestTag);
  const size_t first = rest.starts_with('/') ? 1 : 0;
  const std::string name = name_at(rest.substr(first));
  if (std::ranges::count(kTags, name) == 0) return ' ';
  const size_t end = rest.find('>');
  if (end == std::string_view::npos) return ' ';
  const std::string_view inside = rest.substr(0, end).substr(first + name.size());
  const bool is_bare = inside.find_first_not_of(" /") == std::string_view::npos;
  const bool has_attribute = inside.starts_with(' ') && inside.find('=') < inside.find_last_of("\"'") &&
                             inside.find_last_of("\"'") != std::string_view::npos;
  if (is_bare || has_attribute) at += end + 1;
  return ' ';
}

char32_t read_entity(std::string_view source, size_t& at) {
  const std::string_view rest = source.substr(++at);
  const size_t first = rest.starts_with('#') ? 1 : 0;
  const std::string name = name_at(rest.substr(first));
  if (name.size() < 2 || !rest.substr(first + name.size()).starts_with(';')) return ' ';
  at += first + name.size() + 1;
  if (first == 0) return std::ranges::count(kAccents, name.substr(1)) > 0 ? name.front() : ' ';
  const bool is_hexadecimal = name.starts_with('x');
  uint32_t code_point = ' ';
  std::from_chars(name.data() + (is_hexadecimal ? 1 : 0), name.data() + name.size(), code_point,
                  is_hexadecimal ? 16 : 10);
  return code_point <= 0x10FFFF ? code_point : ' ';
}

}  // namespace assay
