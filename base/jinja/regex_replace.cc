#include "base/jinja/regex_replace.h"

#include <re2/re2.h>

#include <array>
#include <map>
#include <mutex>

#include "base/jinja/object.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

std::shared_ptr<const RE2> compiled(const std::string& pattern) {
  constexpr size_t kMostPatterns = 256;  // in case each row brings its own
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const RE2>> cache;

  const std::lock_guard lock(mutex);
  if (cache.size() > kMostPatterns) cache.clear();
  auto& regex = cache[pattern];
  if (!regex) regex = std::make_shared<const RE2>(pattern, RE2::Quiet);
  return regex;
}

// To Jinja, '\1' is an octal escape and '\b' a backspace, which would silently give the wrong text.
void check_escapes(const std::string& argument) {
  if (argument.find_first_of("\1\2\3\4\5\6\7\b") == std::string::npos) return;
  refuse("'regex_replace' is given a control character in " + excerpt(argument),
         R"(Double the backslash: write '\\1' for a group and '\\b' for a word boundary.)");
}

}  // namespace

std::string regex_replace(const std::string& text, const std::string& pattern,
                          const std::string& replacement) {
  check_escapes(pattern);
  check_escapes(replacement);
  const auto regex = compiled(pattern);
  if (!regex->ok()) {
    refuse("the pattern " + excerpt(pattern) + " is not valid: " + regex->error(),
           "Use RE2's syntax, which has no look-around and no back-references.");
  }
  if (std::string problem; !regex->CheckRewriteString(replacement, &problem)) {
    refuse(
        "the replacement " + excerpt(replacement) + " is not valid",
        "Follow each backslash with the number of one of the pattern's groups, or with another backslash.");
  }

  // RE2::GlobalReplace has no bound on its output, and unlike Python skips an empty match after another
  // match.
  std::array<re2::StringPiece, 10> groups;
  const int used = 1 + RE2::MaxSubmatch(replacement);
  std::string replaced;
  size_t copied = 0;
  for (size_t at = 0; regex->Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), used);) {
    const size_t start = groups[0].data() - text.data();
    replaced.append(text, copied, start - copied);
    regex->Rewrite(&replaced, replacement, groups.data(), used);
    check_size(replaced.size());
    copied = at = start + groups[0].size();
    if (start == text.size()) break;
    if (groups[0].empty()) next_code_point(text, at);
  }
  return replaced.append(text, copied);
}

}  // namespace assay::jinja
