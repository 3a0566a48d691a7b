#include "suites/instructions/pattern.h"

#include <re2/re2.h>

namespace assay::instructions {
namespace {

std::string with_unicode_classes(std::string_view source) {
  std::string widened;
  while (!source.empty()) {
    const std::string_view atom = source.substr(0, source.front() == '\\' ? 2 : 1);
    widened += atom == R"(\s)" ? R"([\t-\r\x1c-\x1f\x85\pZ])" : atom == R"(\d)" ? R"(\p{Nd})" : atom;
    source.remove_prefix(atom.size());
  }
  return widened;
}

}  // namespace

Pattern::Pattern(std::string_view source) : compiled_(std::make_shared<RE2>(with_unicode_classes(source))) {}

std::string Pattern::escape(std::string_view literal) { return RE2::QuoteMeta(literal); }

bool Pattern::occurs_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

std::vector<std::string_view> Pattern::find_all(std::string_view text) const {
  std::vector<std::string_view> matches;
  re2::StringPiece match;
  for (size_t start = 0; compiled_->Match(text, start, text.size(), RE2::UNANCHORED, &match, 1);) {
    matches.emplace_back(match.data(), match.size());
    start = static_cast<size_t>(match.data() - text.data()) + match.size();
  }
  return matches;
}

std::string Pattern::replace_all(std::string_view text, const char* rewrite) const {
  std::string replaced(text);
  RE2::GlobalReplace(&replaced, *compiled_, rewrite);
  return replaced;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

}  // namespace assay::instructions
