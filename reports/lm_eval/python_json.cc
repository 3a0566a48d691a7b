#include "reports/lm_eval/python_json.h"

#include <algorithm>
#include <array>

namespace assay::lm_eval {
namespace {

constexpr std::array<std::string_view, 3> kNotFinite = {"NaN", "Infinity", "-Infinity"};

// Of the string that `text` starts with, quotes included.
size_t string_length(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

Field python_json_document(std::string_view text, const Place& start) {
  std::string strict;
  strict.reserve(text.size());
  while (!text.empty()) {
    const auto word = std::ranges::find_if(kNotFinite, [&](auto each) { return text.starts_with(each); });
    if (word != kNotFinite.end()) {
      strict += "null";
      text.remove_prefix(word->size());
    } else {
      const size_t length = text.front() == '"' ? string_length(text) : 1;
      strict += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return json_document(std::move(strict), start);
}

}  // namespace assay::lm_eval
