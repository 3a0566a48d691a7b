#include "suites/instructions/markup.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace assay::instructions {
namespace {

// The matches that hold more than their marks and whitespace.
size_t count_filled(const Pattern& pattern, std::string_view text, char opening, char closing) {
  return static_cast<size_t>(std::ranges::count_if(pattern.find_all(text), [&](std::string_view match) {
    while (match.starts_with(opening)) match.remove_prefix(1);
    while (match.ends_with(closing)) match.remove_suffix(1);
    return !strip(match).empty();
  }));
}

std::string_view without_fence(std::string_view text) {
  for (const std::string_view opening : {"```json", "```Json", "```JSON", "```"}) {
    if (text.starts_with(opening)) text.remove_prefix(opening.size());
  }
  if (text.ends_with("```")) text.remove_suffix(3);
  return text;
}

}  // namespace

size_t count_bullets(std::string_view text) {
  static const Pattern starred(R"((?m)^\s*\*[^*].*)");
  static const Pattern dashed(R"((?m)^\s*-)");
  return starred.find_all(text).size() + dashed.find_all(text).size();
}

size_t count_highlights(std::string_view text) {
  static const Pattern italic(R"(\*[^\n*]*\*)");
  static const Pattern bold(R"(\*\*[^\n*]*\*\*)");
  return count_filled(italic, text, '*', '*') + count_filled(bold, text, '*', '*');
}

size_t count_placeholders(std::string_view text) {
  static const Pattern placeholder(R"(\[.*?\])");
  return placeholder.find_all(text).size();
}

bool has_title(std::string_view text) {
  static const Pattern title("<<.+>>");
  return count_filled(title, text, '<', '>') > 0;
}

bool is_quoted(std::string_view text) {
  text = strip(text);
  return text.size() > 1 && text.front() == '"' && text.back() == '"';
}

bool is_json(std::string_view text) {
  // Python reads these as numbers. Inside a string, replacing them does no harm.
  static const Pattern not_finite("NaN|-?Infinity");
  // The parser would stop at a null byte and skip a byte-order mark.
  text = strip(without_fence(strip(text)));
  if (text.find('\0') != std::string_view::npos || text.starts_with("\uFEFF")) return false;
  try {
    parse_json(not_finite.replace_all(text, " 0 "), {});
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string_view> divided_parts(std::string_view text, std::string_view divider) {
  const std::vector<std::string_view> pieces = split_at(text, divider);
  std::vector<std::string_view> parts;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (const std::string_view part = strip(pieces[i]); !part.empty()) {
      parts.push_back(part);
    } else if (i > 0 && i + 1 < pieces.size()) {
      return {};
    }
  }
  return parts;
}

Pattern heading_pattern(std::string_view word) { return Pattern(Pattern::escape(word) + R"(\s?\d+)"); }

Pattern postscript_pattern(std::string_view marker) {
  return Pattern(join(split(Pattern::escape(marker), '.'), R"(.\s?)"));
}

}  // namespace assay::instructions
