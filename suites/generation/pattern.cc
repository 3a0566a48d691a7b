#include "suites/generation/pattern.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace assay {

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

bool Pattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

void Pattern::erase_from(std::string& text) const { RE2::GlobalReplace(&text, *compiled_, ""); }

}  // namespace assay
