#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace assay::instructions {

// An RE2 pattern in which, as in Python, \s and \d reach beyond ASCII. Neither may stand inside brackets.
class Pattern {
 public:
  explicit Pattern(std::string_view source);

  static std::string escape(std::string_view literal);

  bool occurs_in(std::string_view text) const;
  // From left to right, without overlap. The pattern must not match empty text.
  std::vector<std::string_view> find_all(std::string_view text) const;
  // `rewrite` may name groups as \1 to \9.
  std::string replace_all(std::string_view text, const char* rewrite) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

bool contains(std::string_view text, std::string_view part);

// Keeps empty parts, so there is always one more than there are separators.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separator);

}  // namespace assay::instructions
