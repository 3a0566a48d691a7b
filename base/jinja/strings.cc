#include "base/jinja/strings.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/stringoptions.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/jinja/bounds.h"
#include "base/jinja/object.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The bytes in the run of code points at one side of the text that all satisfy `belongs`.
template <class Predicate>
size_t run_size(std::string_view text, Side side, Predicate belongs) {
  size_t size = 0;
  if (side == Side::left) {
    for (size_t next = 0; size < text.size() && belongs(next_code_point(text, next));) size = next;
  } else {
    for (size_t next = text.size(); next > 0 && belongs(previous_code_point(text, next));) {
      size = text.size() - next;
    }
  }
  return size;
}

// Removes that many bytes from one side, and returns them.
std::string_view take(std::string_view& text, size_t size, Side side) {
  const size_t rest = text.size() - size;
  const std::string_view taken = text.substr(side == Side::left ? 0 : rest, size);
  text = text.substr(side == Side::left ? size : 0, rest);
  return taken;
}

std::string map_words(std::string_view text, bool (*in_word)(char32_t),
                      std::string (*map)(std::string_view)) {
  std::string mapped;
  while (!text.empty()) {
    Budget::spend(1);
    mapped +=
        take(text, run_size(text, Side::left, [&](char32_t code) { return !in_word(code); }), Side::left);
    if (!text.empty()) mapped += map(take(text, run_size(text, Side::left, in_word), Side::left));
  }
  return mapped;
}

}  // namespace

std::string_view strip_characters(std::string_view text, std::string_view characters, Side side) {
  Budget::spend_on_search(text.size(), characters.size());
  const auto listed = [&](char32_t code) {
    std::string encoded;
    append_code_point(encoded, code);
    return characters.find(encoded) != kNowhere;
  };
  if (side != Side::right) text.remove_prefix(run_size(text, Side::left, listed));
  if (side != Side::left) text.remove_suffix(run_size(text, Side::right, listed));
  return text;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator, int64_t most,
                                       Side side) {
  Budget::spend_on_search(text.size(), separator.size());
  std::vector<std::string_view> parts;
  while (std::ssize(parts) != most) {
    const size_t at = side == Side::left ? text.find(separator) : text.rfind(separator);
    if (at == kNowhere) break;
    parts.push_back(take(text, side == Side::left ? at : text.size() - at - separator.size(), side));
    take(text, separator.size(), side);
    Budget::spend(1);
  }
  parts.push_back(text);
  if (side == Side::right) std::reverse(parts.begin(), parts.end());
  return parts;
}

std::vector<std::string_view> split_at_spaces(std::string_view text, int64_t most, Side side) {
  const auto skip_spaces = side == Side::left ? strip_left : strip_right;
  const auto in_word = [](char32_t code) { return !is_space(code); };
  std::vector<std::string_view> parts;
  for (text = skip_spaces(text); !text.empty(); text = skip_spaces(text)) {
    Budget::spend(1);
    parts.push_back(
        take(text, std::ssize(parts) == most ? text.size() : run_size(text, side, in_word), side));
  }
  if (side == Side::right) std::reverse(parts.begin(), parts.end());
  return parts;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  const auto in_line = [](char32_t code) {
    return std::u32string_view(U"\n\v\f\r\x1C\x1D\x1E\u0085\u2028\u2029").find(code) == kNowhere;
  };
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    Budget::spend(1);
    lines.push_back(take(text, run_size(text, Side::left, in_line), Side::left));
    size_t line_break = text.starts_with("\r\n") ? 1 : 0;
    if (!text.empty()) next_code_point(text, line_break);
    text.remove_prefix(line_break);
  }
  return lines;
}

std::string replace(std::string_view text, std::string_view old, std::string_view fresh, int64_t most) {
  Budget::spend_on_search(text.size(), old.size());
  std::string replaced;
  size_t copied = 0;
  for (size_t at = text.find(old), count = 0; at != kNowhere && count != static_cast<size_t>(most); ++count) {
    replaced.append(text.substr(copied, at - copied)).append(fresh);
    check_size(replaced.size());
    Budget::spend(1);
    copied = at += old.size();
    if (at == text.size()) break;
    if (old.empty()) next_code_point(text, at);  // it matches between code points
    at = text.find(old, at);
  }
  return replaced.append(text.substr(copied));
}

std::string capitalize(std::string_view text) {
  std::string capitalized;
  icu::StringByteSink<std::string> sink(&capitalized);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToTitle("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT, nullptr,
                            {text.data(), static_cast<int32_t>(text.size())}, sink, nullptr, status);
  return capitalized;
}

std::string escape_html(std::string_view text) {
  std::string escaped(text);
  for (const auto& [mark, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"'", "&#39;"}, {"\"", "&#34;"}}) {
    escaped = replace(escaped, mark, entity, -1);
  }
  return escaped;
}

std::string title_as_method(std::string_view text) {
  const auto is_cased = [](char32_t code) {
    return u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_CASED) != 0;
  };
  return map_words(text, is_cased, capitalize);
}

std::string title_as_filter(std::string_view text) {
  const auto in_word = [](char32_t code) {
    return !is_space(code) && std::u32string_view(U"-({[<").find(code) == kNowhere;
  };
  return map_words(text, in_word, [](std::string_view word) {
    size_t first = 0;
    next_code_point(word, first);
    return to_upper(word.substr(0, first)) + to_lower(word.substr(first));
  });
}

}  // namespace assay::jinja
