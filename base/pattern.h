#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace re2 {
class RE2;
}

namespace assay {

// A regular expression in RE2's syntax, which takes linear time on any text. Cheap to copy, and thread-safe.
class Pattern {
 public:
  Pattern(const std::string& source, const Place& place);

  // Of each match in turn: its first group that is not empty, or all of it if it has no groups.
  std::vector<std::string_view> find_all(std::string_view text) const;
  // Each match whole, but for empty ones.
  std::vector<std::string_view> find_matches(std::string_view text) const;
  bool occurs_in(std::string_view text) const;
  bool matches_all_of(std::string_view text) const;
  void erase_from(std::string& text) const;

  // No match has more characters than this. Nothing if it repeats without bound.
  std::optional<size_t> longest_match() const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace assay
