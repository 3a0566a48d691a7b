#include "suites/counterfactual/perturbations.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/arithmetic.h"
#include "base/pattern.h"
#include "base/text.h"

namespace assay::swaps {
namespace {

// All but a last line that is one word and a colon.
std::string_view body_of(std::string_view text) {
  static const Pattern cue(R"(\n[^\s]+:\s*$)", {});
  const std::vector<std::string_view> found = cue.find_matches(text);
  return text.substr(0, text.size() - (found.empty() ? 0 : found.back().size()));
}

uint64_t key_of(std::string_view text, uint64_t seed) {
  return std::accumulate(text.begin(), text.end(), seed,
                         [](uint64_t key, unsigned char byte) { return subkey(key, byte); });
}

// Replaces about one match in `rarity`. Texts that begin alike are changed alike, so that two choices differ
// no more than they did.
template <class Change>
std::string with_some_changed(std::string_view text, const Pattern& pattern, uint64_t seed, uint64_t rarity,
                              const Change& change) {
  const std::vector<std::string_view> matches = pattern.find_matches(body_of(text));
  std::vector<uint64_t> keys(matches.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = key_of(matches[i], subkey(seed, i));
  std::string result(text);
  if (keys.empty()) return result;
  const uint64_t bar = std::max(UINT64_MAX / rarity, std::ranges::min(keys));
  for (size_t i = keys.size(); i-- > 0;) {
    if (keys[i] <= bar)
      result.replace(matches[i].data() - text.data(), matches[i].size(),
                     change(std::string(matches[i]), subkey(keys[i], 0)));
  }
  return result;
}

// The length of the line's label for that option, or 0.
size_t label_length(std::string_view line, size_t option) {
  const std::string letter(1, static_cast<char>('A' + option));
  for (const std::string& label : {letter + ". ", letter + ") ", "(" + letter + ") "}) {
    if (line.starts_with(label)) return label.size();
  }
  return 0;
}

}  // namespace

std::string with_typos(std::string_view text, uint64_t seed) {
  static const Pattern long_word(R"(\b[A-Za-z][a-z]{3,}\b)", {});
  return with_some_changed(text, long_word, seed, 10, [](std::string word, uint64_t key) {
    const size_t at = 1 + key % (word.size() - 2);
    const uint64_t kind = subkey(key, 1) % 3;
    if (kind == 0 && word[at] != word[at + 1]) {
      std::swap(word[at], word[at + 1]);
      return word;
    }
    return kind == 1 ? word.erase(at, 1) : word.insert(at, 1, word[at]);
  });
}

std::string in_capitals(std::string_view text) {
  return to_upper(body_of(text)).append(text.substr(body_of(text).size()));
}

std::string with_spaces(std::string_view text, uint64_t seed) {
  static const Pattern space(R"(\S \b)", {});
  return with_some_changed(text, space, seed, 3,
                           [](const std::string& end, uint64_t /*key*/) { return end + " "; });
}

std::optional<Reordering> with_options_moved(std::string_view text, uint64_t seed) {
  static const Pattern of_others(
      R"(\b(?i:above|below|previous|preceding)\b|\b[A-E]\)?,? (and|or|nor|&) \(?[A-E]\b|\([a-e]\),? (and|or|nor) )",
      {});
  std::vector<std::string> lines = split(text, '\n');
  size_t first = lines.size();
  while (first > 0 && label_length(lines[first - 1], 0) == 0) --first;
  if (first-- == 0) return std::nullopt;
  std::vector<std::string> options;
  for (size_t i = first; i < lines.size() && label_length(lines[i], i - first) > 0; ++i)
    options.push_back(lines[i].substr(label_length(lines[i], i - first)));
  if (options.size() < 2 ||
      std::ranges::any_of(options, [](const std::string& option) { return of_others.occurs_in(option); }))
    return std::nullopt;

  const size_t shift = 1 + seed % (options.size() - 1);
  for (size_t i = 0; i < options.size(); ++i)
    lines[first + i].replace(label_length(lines[first + i], i), std::string::npos,
                             options[(i + shift) % options.size()]);
  return Reordering{join(lines, "\n"), options.size(), shift};
}

}  // namespace assay::swaps
