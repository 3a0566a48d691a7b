#include "base/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace assay {
namespace {

// Reads as much of RE2's syntax as bounds a match's length. The pattern is known to be well formed.
class Ruler {
 public:
  explicit Ruler(std::string_view source) : rest_(source) {}

  // Up to the end of the group.
  double alternatives() {
    double longest = 0;
    for (double length = 0; !rest_.empty() && !skip(")"); longest = std::max(longest, length)) {
      length = skip("|") ? 0 : length + repeated(atom());
    }
    return longest;
  }

 private:
  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  // Returns what came before it.
  std::string_view skip_past(std::string_view end) {
    const std::string_view skipped = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(std::min(rest_.size(), skipped.size() + end.size()));
    return skipped;
  }

  double atom() {
    if (skip("(")) return alternatives();  // flags and a name count as text, which errs on the safe side
    if (skip("\\Q")) return static_cast<double>(skip_past("\\E").size());
    if (skip("\\x{") || skip("\\p{") || skip("\\P{")) {
      skip_past("}");
    } else if (skip("[")) {
      skip("^");
      skip("]");
      while (!rest_.empty() && !skip("]")) {
        if (skip("[:")) {
          skip_past(":]");
        } else {
          skip_character();
        }
      }
    } else {
      skip_character();
    }
    return 1;
  }

  void skip_character() {
    rest_.remove_prefix(std::min<size_t>(rest_.size(), rest_.starts_with('\\') ? 2 : 1));
  }

  double repeated(double length) {
    static const RE2 counts(R"(\{(\d+)(,?)(\d*)\})");
    if (skip("*") || skip("+")) return HUGE_VAL;
    re2::StringPiece rest(rest_.data(), rest_.size());
    std::string least;
    std::string comma;
    std::string most;
    if (!RE2::Consume(&rest, counts, &least, &comma, &most)) return length;
    rest_ = {rest.data(), rest.size()};
    return comma.empty() ? length * std::stod(least) : most.empty() ? HUGE_VAL : length * std::stod(most);
  }

  std::string_view rest_;
};

}  // namespace

Pattern::Pattern(const std::string& source, const Place& place)
    : compiled_(std::make_shared<RE2>(source, RE2::Quiet)) {
  if (compiled_->ok()) return;
  throw bad_input(place, "the pattern " + excerpt(source) + " is wrong: " + excerpt(compiled_->error()),
                  "Use RE2's syntax, which has no look-around or back-references.");
}

std::vector<std::string_view> Pattern::find_all(std::string_view text) const {
  std::vector<re2::StringPiece> groups(1 + compiled_->NumberOfCapturingGroups());
  const auto count = static_cast<int>(groups.size());
  std::vector<std::string_view> found;
  for (size_t from = 0; compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED,
                                         groups.data(), count);) {
    const auto chosen = std::find_if(groups.begin() + (count > 1 ? 1 : 0), groups.end() - 1,
                                     [](auto group) { return !group.empty(); });
    found.emplace_back(chosen->data(), chosen->size());
    if (groups[0].data() + groups[0].size() == text.data() + text.size()) break;
    from = groups[0].data() + groups[0].size() - text.data();
    if (groups[0].empty()) next_code_point(text, from);
  }
  return found;
}

std::vector<std::string_view> Pattern::find_matches(std::string_view text) const {
  std::vector<std::string_view> found;
  re2::StringPiece match;
  for (size_t from = 0; from < text.size() && compiled_->Match({text.data(), text.size()}, from, text.size(),
                                                               RE2::UNANCHORED, &match, 1);) {
    from = match.data() + match.size() - text.data();
    if (!match.empty()) {
      found.emplace_back(match.data(), match.size());
    } else if (from < text.size()) {
      next_code_point(text, from);
    }
  }
  return found;
}

bool Pattern::matches_all_of(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

std::optional<size_t> Pattern::longest_match() const {
  const double longest = Ruler(compiled_->pattern()).alternatives();
  return std::isfinite(longest) ? std::optional(static_cast<size_t>(longest)) : std::nullopt;
}

bool Pattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

void Pattern::erase_from(std::string& text) const { RE2::GlobalReplace(&text, *compiled_, ""); }

}  // namespace assay
