// Detectors of what the user spells out.
#include <algorithm>
#include <unordered_map>

#include "base/digest.h"
#include "base/files.h"
#include "base/log.h"
#include "base/pattern.h"
#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// A list, or lists under the types that their findings are to have.
std::vector<std::pair<std::string, Field>> typed_entries(const Field& entries,
                                                         const std::string& usual_type) {
  std::vector<std::pair<std::string, Field>> typed;
  for (const Field& group : entries.value().is_map() ? entries.members() : std::vector{entries}) {
    for (const Field& entry : group.one_or_many())
      typed.emplace_back(entries.value().is_map() ? group.key() : usual_type, entry);
  }
  if (typed.empty()) throw entries.error(entries.name() + " is empty", "List at least one.");
  return typed;
}

struct TypedPattern {
  std::string type;
  Pattern as_written;
  std::optional<Pattern> in_latin;
};

// Folding can break a pattern, as it does the range а-я. That one then has only its written form.
std::optional<Pattern> in_latin(const std::string& source) {
  for (size_t dash = 1; (dash = source.find('-', dash)) < source.size() - 1; ++dash) {
    if (static_cast<unsigned char>(source[dash - 1] | source[dash + 1]) >= 0x80) return std::nullopt;
  }
  try {
    return Pattern(folded(source, Folding::latin), {});
  } catch (const Error&) {
    return std::nullopt;
  }
}

void add_matches(const Pattern& pattern, const std::string& type, std::string_view text,
                 std::vector<Finding>& found) {
  for (const std::string_view match : pattern.find_matches(text)) {
    const auto begin = static_cast<size_t>(match.data() - text.data());
    found.push_back({type, {begin, begin + match.size()}});
  }
}

// Phrases by their first word. Any few marks or spaces may part the words of one.
class Phrases {
 public:
  void add(const std::string& type, const std::string& phrase, const Place& place) {
    if (words_of(phrase).empty())
      throw bad_input(place, excerpt(phrase) + " has no letter or digit",
                      "Look for it with a `patterns` detector.");
    // A capital may look like a Latin letter where the small one does not.
    for (const std::string& form :
         {folded(phrase, Folding::visible), folded(to_lower(phrase), Folding::latin),
          folded(to_upper(phrase), Folding::latin)}) {
      const std::vector<Word> words = words_of(form);
      if (words.empty()) continue;
      Phrase entry{type, {}, form.substr(0, words.front().span.begin), form.substr(words.back().span.end)};
      for (const Word& word : words) entry.keys.push_back(word.key);
      std::vector<Phrase>& alike = by_first_[entry.keys.front()];
      if (std::ranges::count(alike, entry) == 0) alike.push_back(std::move(entry));
      longest_ = std::max(longest_, count_code_points(form) + kWidestGap * words.size());
    }
  }

  std::vector<Finding> find(std::string_view text) const {
    std::vector<Finding> found;
    const std::vector<Word> words = words_of(text);
    for (size_t first = 0; first < words.size(); ++first) {
      const auto alike = by_first_.find(words[first].key);
      if (alike == by_first_.end()) continue;
      for (const Phrase& phrase : alike->second) {
        if (const auto span = phrase.at_start_of(std::span(words).subspan(first), text))
          found.push_back({phrase.type, *span});
      }
    }
    return found;
  }

  size_t longest() const { return longest_; }

 private:
  static constexpr size_t kWidestGap = 16;

  struct Phrase {
    std::string type;
    std::vector<uint64_t> keys;
    std::string before;  // marks that belong to it, as in .NET and C++
    std::string after;

    bool operator==(const Phrase&) const = default;

    std::optional<TextSpan> at_start_of(std::span<const Word> words, std::string_view text) const {
      if (words.size() < keys.size()) return std::nullopt;
      for (size_t i = 1; i < keys.size(); ++i) {
        if (words[i].key != keys[i] || words[i].span.begin - words[i - 1].span.end > kWidestGap)
          return std::nullopt;
      }
      const TextSpan core{words.front().span.begin, words[keys.size() - 1].span.end};
      if (!text.substr(0, core.begin).ends_with(before) || !text.substr(core.end).starts_with(after))
        return std::nullopt;
      return TextSpan{core.begin - before.size(), core.end + after.size()};
    }
  };

  std::unordered_map<uint64_t, std::vector<Phrase>> by_first_;
  size_t longest_ = 0;
};

// YAML makes one text of a list that has no brackets, or no dashes, or no space after them.
void warn_if_run_together(const Field& entry) {
  const std::string text(strip(entry.text()));
  const bool is_listed = parse_integer(entry.key()).has_value();
  const bool has_dashes = text.starts_with('-') && text.find(" -") != std::string::npos;
  if (is_listed || (!has_dashes && text.find_first_of(",\n") == std::string::npos)) return;
  log_warning(to_string(entry.place()) + ": " + excerpt(text) +
              " is one phrase; write several as [first, second], or each on a line after '- '");
}

void warn_if_slashed(const Field& entry) {
  static const Pattern slashed("/.+/(?:i|g|gi|ig|gm|gim)", {});
  if (!slashed.matches_all_of(entry.text())) return;
  log_warning(to_string(entry.place()) + ": the slashes and flags of " + excerpt(entry.text()) +
              " are text to match; leave them out, and use ignore_case");
}

// In double quotes, YAML makes a backspace of \b. In a class of characters, that is what it means.
std::string with_word_boundaries(std::string_view source) {
  std::string mended;
  for (bool is_in_class = false; const char byte : source) {
    is_in_class = byte == '[' || (is_in_class && byte != ']');
    mended += byte == '\b' && !is_in_class ? "\\b" : std::string{byte};
  }
  return mended;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

// In Latin letters, and as it is written if that differs.
std::vector<Finding> scan_both(const Subject& subject,
                               const std::function<std::vector<Finding>(std::string_view, Folding)>& scan) {
  std::vector<Finding> found =
      subject.scan([&](std::string_view text) { return scan(text, Folding::latin); });
  if (is_ascii(subject.text()) && subject.views().size() == 1) return found;
  std::ranges::move(
      subject.scan([&](std::string_view text) { return scan(text, Folding::visible); }, Folding::visible),
      std::back_inserter(found));
  return found;
}

}  // namespace

Detector patterns_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"patterns", "ignore_case", "raw"});
  const std::string flags = options.boolean_or("ignore_case", false) ? "(?i)" : "";
  const bool is_raw = options.boolean_or("raw", false);
  std::vector<TypedPattern> patterns;
  Detector detector{.reach = 0};
  for (const auto& [type, entry] : typed_entries(options.at("patterns"), "PATTERN")) {
    warn_if_slashed(entry);
    const std::string source = flags + (is_raw ? entry.text() : with_word_boundaries(entry.text()));
    const Pattern pattern(source, entry.place());
    if (pattern.matches_all_of(""))
      throw entry.error("the pattern " + excerpt(entry.text()) + " matches an empty text",
                        "Make it need a character.");
    patterns.push_back({type, pattern, is_ascii(source) ? pattern : in_latin(source)});
    const std::optional<size_t> longest = patterns.back().in_latin.value_or(pattern).longest_match();
    detector.reach =
        detector.reach && longest
            ? std::optional(std::max({*detector.reach, *longest, pattern.longest_match().value_or(0)}))
            : std::nullopt;
  }
  const auto scan = [patterns](std::string_view text, Folding folding) {
    std::vector<Finding> found;
    for (const auto& [type, as_written, in_latin] : patterns)
      add_matches(folding == Folding::latin && in_latin ? *in_latin : as_written, type, text, found);
    return found;
  };
  if (is_raw) return {[scan](const Subject& subject) { return scan(subject.text(), Folding::visible); }};
  detector.find = [scan](const Subject& subject) { return scan_both(subject, scan); };
  return detector;
}

Detector words_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"words", "file"});
  const auto phrases = std::make_shared<Phrases>();
  Detector detector;
  if (const auto file = options.find("file")) {
    const std::string path = path_beside(*file);
    std::string content = read_text_file(path);
    if (content.find('\n') == std::string::npos) std::ranges::replace(content, '\r', '\n');
    detector.identity = sha256(content);
    for (int number = 1; const std::string& line : split(content, '\n')) {
      if (!strip(line).empty()) phrases->add("WORD", std::string(strip(line)), {path, number});
      ++number;
    }
    if (phrases->longest() == 0) throw bad_input({path}, "there are no words here", "Put one on each line.");
  }
  if (options.find("words") || !options.find("file")) {
    for (const auto& [type, entry] : typed_entries(options.at("words"), "WORD")) {
      warn_if_run_together(entry);
      phrases->add(type, std::string(strip(entry.text())), entry.place());
    }
  }
  detector.reach = phrases->longest();
  detector.find = [phrases](const Subject& subject) {
    return scan_both(subject,
                     [&](std::string_view text, Folding /*folding*/) { return phrases->find(text); });
  };
  return detector;
}

}  // namespace assay::guard
