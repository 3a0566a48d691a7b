#include "harness/contamination/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "harness/run/provenance.h"
#include "reports/run/contamination.h"

namespace assay {
namespace {

// One suite's items, by what became of them.
struct Tally {
  const Suite& suite;
  std::span<const Needle> needles;
  std::span<const Traces> traces;
  std::vector<size_t> found;
  std::vector<size_t> partly;
  std::vector<size_t> too_short;
  std::vector<size_t> need_choices;  // their questions alone are too short
  std::vector<Duplicates> duplicates;

  std::vector<std::string> ids(const std::vector<size_t>& items) const {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), [&](size_t item) { return suite.items[item].id; });
    return names;
  }
};

std::vector<Tally> tallies_of(const ContaminationFindings& findings) {
  const size_t ngram = findings.options.ngram;
  std::vector<Tally> tallies;
  for (size_t first = 0; const Suite& suite : findings.suites) {
    const size_t count = suite.items.size();
    Tally& tally = tallies.emplace_back(Tally{suite, std::span(findings.needles).subspan(first, count),
                                              std::span(findings.search.items).subspan(first, count)});
    first += count;
    tally.duplicates = duplicates_among(tally.needles, ngram);
    for (size_t item = 0; item < count; ++item) {
      if (const Traces& traces = tally.traces[item]; !traces.best.empty())
        (traces.times_found > 0 ? tally.found : tally.partly).push_back(item);
      if (const Needle& needle = tally.needles[item]; needle.question_words() < ngram)
        (needle.is_checkable(ngram) ? tally.need_choices : tally.too_short).push_back(item);
    }
  }
  return tallies;
}

Value describe(const Tally& tally, const std::vector<size_t>& items, const ContaminationFindings& findings) {
  Value::List entries;
  for (const size_t item : items) {
    const Traces& traces = tally.traces[item];
    Value::List places;
    for (const auto& [seen, file, line] : traces.best) {
      if (seen.is_found != (traces.times_found > 0)) break;
      places.emplace_back(Value::Map{{"file", findings.files[file].string()},
                                     {"line", line},
                                     {"offset", seen.origin},
                                     {"overlap", seen.overlap},
                                     {"choices", seen.choices}});
    }
    entries.emplace_back(Value::Map{{"id", tally.suite.items[item].id},
                                    {"overlap", traces.best.front().appearance.overlap},
                                    {"times", traces.times_found},
                                    {"places", std::move(places)}});
  }
  return entries;
}

Value describe(const Tally& tally, const ContaminationFindings& findings) {
  Value::List duplicates;
  for (const auto& [items, choices_differ, answers_differ] : tally.duplicates) {
    duplicates.emplace_back(Value::Map{{"ids", Value::list_of(tally.ids(items))},
                                       {"choices_differ", choices_differ},
                                       {"answers_differ", answers_differ}});
  }
  Value::List data;
  for (const DataFile& file : tally.suite.files) data.push_back(to_value(file));
  std::vector<std::string> marks(tally.suite.items.size());
  std::ranges::transform(tally.suite.items, marks.begin(), searched_mark, &Item::digest);
  return Value::Map{{"items", tally.suite.items.size()},
                    {"found", describe(tally, tally.found, findings)},
                    {"partial", describe(tally, tally.partly, findings)},
                    {"too_short", Value::list_of(tally.ids(tally.too_short))},
                    {"only_with_choices", Value::list_of(tally.ids(tally.need_choices))},
                    {"duplicates", std::move(duplicates)},
                    {"data", std::move(data)},
                    {"searched", join(marks, " ")}};
}

std::string counted(size_t count) { return with_commas(static_cast<int64_t>(count)); }

// The tables of a bulletin, filled suite by suite.
struct Listing {
  const ContaminationFindings& findings;
  bool with_text;

  Bulletin::Table found = {"Found",
                           "The fullest place of each item: the share of its question that is there, and how "
                           "many of its choices or references are beside it.",
                           3,
                           {{"suite", "item", "where", "overlap", "choices", "times"}}};
  Bulletin::Table partly = {"Partly there",
                            "Too little of these is there to count them as found.",
                            3,
                            {{"suite", "item", "where", "overlap", "choices", "times"}},
                            false};
  Bulletin::Table too_short = {"Too short to check",
                               "Even with their choices, these have fewer words than one n-gram.",
                               3,
                               {{"suite", "item", "text"}},
                               false};
  Bulletin::Table duplicates = {"Duplicates",
                                "Items of one suite whose letters and digits are the same.",
                                4,
                                {{"suite", "items", "alike in", "text"}},
                                false};
  Bulletin::Table suites = {
      "Suites",
      "An item that needs its choices has a question that is too short to be found alone.",
      1,
      {{"suite", "items", "found", "partly there", "too short", "need their choices", "duplicates"}}};

  std::string text_of(const Item& item) const {
    constexpr size_t kMostBytes = 160;
    const std::string_view text = item.question.empty() ? item.target : item.question;
    if (!with_text) return "";
    return std::string(whole_characters(text.substr(0, kMostBytes))) + (text.size() > kMostBytes ? "…" : "");
  }

  TableLine place_of(const Tally& tally, size_t item) const {
    const auto& [seen, file, line] = tally.traces[item].best.front();
    return {tally.suite.name,
            tally.suite.items[item].id,
            fmt::format("{}:{}", findings.files[file].string(), line),
            fmt::format("{:.0f}%", 100 * seen.overlap),
            fmt::format("{} of {}", seen.choices, tally.needles[item].choices.size()),
            counted(tally.traces[item].times_found)};
  }

  void add(const Tally& tally) {
    const Suite& suite = tally.suite;
    for (const size_t item : tally.found) found.lines.push_back(place_of(tally, item));
    for (const size_t item : tally.partly) partly.lines.push_back(place_of(tally, item));
    for (const size_t item : tally.too_short)
      too_short.lines.push_back({suite.name, suite.items[item].id, text_of(suite.items[item])});
    size_t repeats = 0;
    for (const auto& [items, choices_differ, answers_differ] : tally.duplicates) {
      repeats += items.size() - 1;
      duplicates.lines.push_back({suite.name, join(tally.ids(items), ", "),
                                  choices_differ   ? "the question"
                                  : answers_differ ? "all but the answer"
                                                   : "all",
                                  text_of(suite.items[items.front()])});
    }
    suites.lines.push_back({suite.name, counted(suite.items.size()), counted(tally.found.size()),
                            counted(tally.partly.size()), counted(tally.too_short.size()),
                            counted(tally.need_choices.size()), counted(repeats)});
  }
};

}  // namespace

Value to_value(const ContaminationFindings& findings) {
  Value::Map suites;
  for (const Tally& tally : tallies_of(findings))
    suites.emplace_back(tally.suite.name, describe(tally, findings));
  const ContaminationOptions& options = findings.options;
  return Value::Map{
      {"format", kRunFormat},
      {"settings", Value::Map{{"ngram", options.ngram}, {"min_overlap", options.least_overlap}}},
      {"corpus", Value::Map{{"paths", Value::list_of(options.corpus)},
                            {"files", findings.files.size()},
                            {"bytes", findings.search.bytes}}},
      {"suites", std::move(suites)}};
}

Bulletin bulletin_of(const ContaminationFindings& findings, bool with_text) {
  Listing listing{findings, with_text};
  for (const Tally& tally : tallies_of(findings)) listing.add(tally);
  const size_t found = listing.found.lines.size() - 1;
  const size_t unchecked = listing.too_short.lines.size() - 1;
  const size_t checked = findings.needles.size() - unchecked;
  Bulletin bulletin{
      found > 0     ? "bad"
      : checked > 0 ? "good"
                    : "unsure",
      fmt::format("Found {} of {} items in the corpus{}", counted(found), counted(findings.needles.size()),
                  unchecked > 0 ? fmt::format("; {} could not be checked", counted(unchecked)) : ""),
      fmt::format("{} was searched for runs of {} words, in any case, spacing and punctuation.",
                  join(findings.options.corpus, ", "), findings.options.ngram),
      {{"Files", counted(findings.files.size())},
       {"Text", fmt::format("{:.1f} MB", static_cast<double>(findings.search.bytes) / 1e6)}},
      {"Only copies are found. An item that was reworded or translated is not."},
      {listing.suites, listing.found, listing.partly, listing.too_short, listing.duplicates}};
  return bulletin;
}

}  // namespace assay
