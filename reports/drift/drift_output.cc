#include "reports/drift/drift_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "reports/run/summary.h"

namespace assay {
namespace {

constexpr double kTwoSided = 0.975;

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }
std::string chance(double p_value) { return p_value < 1e-4 ? "<0.0001" : figure(p_value); }
std::string name_of(const Theme& theme) { return theme.words.empty() ? "all else" : join(theme.words, ", "); }

std::string start_of(std::string_view text) {
  constexpr size_t kMostBytes = 200;
  return std::string(whole_characters(text.substr(0, kMostBytes))) + (text.size() > kMostBytes ? "…" : "");
}

struct Movement {
  std::optional<double> baseline;  // the topic has no level
  std::optional<double> candidate;
  Bracketed change;
};

Movement movement_of(const LogDrift& drift, DriftFigure figure) {
  if (figure == DriftFigure::topic) return {.change = drift.topic_shift(kTwoSided)};
  const Bracketed before = drift.level_of(figure, 0, kTwoSided);
  const Bracketed after = drift.level_of(figure, 1, kTwoSided);
  return {before.value, after.value, difference_between(before, after)};
}

Value describe(const std::vector<Theme>& themes) {
  Value::List entries;
  for (const Theme& theme : themes) {
    Value::Map entry = {{"words", Value::list_of(theme.words)},
                        {"baseline", theme.prompts[0].value()},
                        {"candidate", theme.prompts[1].value()},
                        {"p_value", theme.p_value}};
    if (!theme.example.empty()) entry.emplace_back("example", start_of(theme.example));
    entries.emplace_back(std::move(entry));
  }
  return entries;
}

Value describe(const LogSample& log) {
  return Value::Map{{"path", log.file}, {"sha256", log.sha256}, {"exchanges", log.exchanges}};
}

void add_figures(const LogDrift& drift, Bulletin& bulletin) {
  Bulletin::Table table = {
      "Figures",
      fmt::format(
          "Lengths are mean counts of words. The topic's change is the share of prompts that would have to "
          "change topic for the logs to be alike. A figure has drifted if its p, after Holm's correction, "
          "is at most {}.",
          drift.false_alarms),
      2,
      {{"figure", "drifted", "baseline", "candidate", "change", "95% interval", "p"}}};
  for (size_t i = 0; i < drift.tests.size(); ++i) {
    const auto own = static_cast<DriftFigure>(i);
    const std::optional<double> p_value = drift.tests[i].holm_p_value;
    if (!p_value) {
      bulletin.cautions.push_back(
          fmt::format("{} was not tested, since a log does not show it.", kDriftFigureNames[i]));
      continue;
    }
    const auto [baseline, candidate, change] = movement_of(drift, own);
    table.lines.push_back({kDriftFigureNames[i], drift.has_drifted(own) ? "yes" : "no", figure(baseline),
                           figure(candidate), figure(change.value), figure(std::optional(change.bounds)),
                           chance(*p_value)});
  }
  bulletin.tables.push_back(std::move(table));
}

void add_themes(const LogDrift& drift, Bulletin& bulletin) {
  Bulletin::Table topics = {
      "Topics",
      "Found in the two logs together, with each log's share of prompts. The one that grew "
      "most is first, and p is corrected for their number.",
      2,
      {{"words", "example", "baseline", "candidate", "p"}},
      false};
  Bulletin::Table words = {"Words that moved",
                           "The share of each log's prompts that have them.",
                           1,
                           {{"word", "baseline", "candidate"}},
                           drift.has_drifted(DriftFigure::topic)};
  for (const Theme& topic : drift.topics) {
    topics.lines.push_back({name_of(topic), start_of(topic.example), percent(topic.prompts[0].value()),
                            percent(topic.prompts[1].value()), chance(topic.p_value)});
  }
  for (const Theme& word : drift.words)
    words.lines.push_back(
        {name_of(word), percent(word.prompts[0].value()), percent(word.prompts[1].value())});
  bulletin.tables.insert(bulletin.tables.end(), {topics, words});
}

}  // namespace

std::string topic_sentence(const LogDrift& drift) {
  // A new topic makes all the others shrink, so one that grew is the likelier cause.
  const Theme topic = std::ranges::min(drift.topics, {}, [](const Theme& own) {
    return std::pair(own.change() < 0 || own.p_value > kSignificant, own.p_value);
  });
  return fmt::format("The topic {} went from {} to {} of the prompts.", excerpt(name_of(topic)),
                     percent(topic.prompts[0].value()), percent(topic.prompts[1].value()));
}

Value to_value(const LogDrift& drift) {
  Value::Map tests;
  for (size_t i = 0; i < drift.tests.size(); ++i) {
    const auto figure = static_cast<DriftFigure>(i);
    const DriftTest& test = drift.tests[i];
    if (!test.p_value) continue;
    const auto [baseline, candidate, change] = movement_of(drift, figure);
    tests.emplace_back(kDriftFigureNames[i], Value::Map{{"drifted", drift.has_drifted(figure)},
                                                        {"p_value", to_value(test.p_value)},
                                                        {"holm_p_value", to_value(test.holm_p_value)},
                                                        {"baseline", to_value(baseline)},
                                                        {"candidate", to_value(candidate)},
                                                        {"delta", change.value},
                                                        {"ci95", to_value(std::optional(change.bounds))},
                                                        {"counts", Value::list_of(test.counts)}});
  }
  return Value::Map{{"format", kRunFormat},
                    {"baseline", describe(drift.logs[0])},
                    {"candidate", describe(drift.logs[1])},
                    {"false_alarms", drift.false_alarms},
                    {"tests", std::move(tests)},
                    {"topics", describe(drift.topics)},
                    {"words", describe(drift.words)}};
}

Bulletin bulletin_of(const LogDrift& drift, const Verdict& verdict) {
  Bulletin::Table checks = {"Checks", "", 3, {{"check", "verdict", "reason"}}, false};
  Decision decision = Decision::pass;
  for (const auto& [check, finding, slices] : verdict.checks) {
    if (check.kind != CheckKind::drift) continue;
    if (!check.advisory) decision = std::max(decision, finding.decision);
    checks.lines.push_back(
        {check.metric + " " + check.demand(),
         fmt::format("{}{}", name_of(finding.decision), check.advisory ? ", advisory" : ""), finding.reason});
  }
  std::vector<std::string> drifted;
  for (size_t i = 0; i < drift.tests.size(); ++i) {
    if (drift.has_drifted(static_cast<DriftFigure>(i))) drifted.emplace_back(kDriftFigureNames[i]);
  }
  std::string headline = drifted.empty() ? "No drift was found" : "Drift in " + join(drifted, ", ");
  if (decision == Decision::inconclusive) headline = "Too little traffic to tell";
  if (decision == Decision::pass && !drifted.empty()) headline += ", which the policy allows";
  if (decision == Decision::fail && drifted.empty()) headline = "A limit is broken";

  constexpr std::array kTones = {"good", "unsure", "bad"};
  Bulletin bulletin{
      kTones[static_cast<size_t>(decision)],
      headline,
      fmt::format("{} against the baseline {}. {}", drift.logs[1].file, drift.logs[0].file,
                  drift.has_drifted(DriftFigure::topic) ? topic_sentence(drift) : ""),
      {{"Exchanges in the baseline", with_commas(static_cast<int64_t>(drift.logs[0].exchanges))},
       {"In the candidate", with_commas(static_cast<int64_t>(drift.logs[1].exchanges))}}};
  add_figures(drift, bulletin);
  add_themes(drift, bulletin);
  bulletin.tables.push_back(std::move(checks));
  return bulletin;
}

}  // namespace assay
