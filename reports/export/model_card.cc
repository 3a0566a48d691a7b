#include <fmt/core.h>

#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "reports/export/escape.h"
#include "reports/export/exports.h"
#include "reports/export/wording.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

using escape::markdown;

// Null if any key on the way is absent.
Value lookup(const Value& root, std::initializer_list<std::string_view> path) {
  const Value* value = &root;
  for (const std::string_view key : path) {
    value = value->find(key);
    if (value == nullptr) return {};
  }
  return *value;
}

double number_of(const Value& value) { return value.is_number() ? value.number() : NAN; }

std::string text_of(const Value& value) {
  if (value.is_null()) return "-";
  return markdown(value.is_text() ? value.text() : to_json(value));
}

// A result with no metric is not valid, so such a suite has none.
std::string index_result(const SuiteRun& suite) {
  std::string metrics;
  for (const Metric& metric : suite.metrics) {
    const double value = number_of(lookup(suite.entry, {"metrics", metric.name, "value"}));
    // In fixed notation, since YAML 1.1 reads 1e-05 as text.
    if (std::isfinite(value))
      metrics += fmt::format("          - {{type: {0}, name: {0}, value: {1:.6f}}}\n",
                             escape::quoted(metric.name), value);
  }
  if (metrics.empty()) return "";
  const Value shots = lookup(suite.entry, {"shots"});
  return fmt::format(R"(
      - task: {{type: text-generation}}
        dataset: {{type: {0}, name: {0}{1}}}
        metrics:
{2})",
                     escape::quoted(suite.name),
                     shots.is_integer() ? fmt::format(", args: {{num_few_shot: {}}}", shots.integer()) : "",
                     strip_right(metrics));
}

std::string front_matter(const Run& run) {
  std::string results;
  for (const SuiteRun& suite : run.suites) results += index_result(suite);
  return fmt::format("---\nmodel-index:\n  - name: {}\n    results:{}\n---\n", escape::quoted(run.model()),
                     results.empty() ? " []" : results);
}

std::string score_row(const SuiteRun& suite, const Metric& metric) {
  const Value entry = lookup(suite.entry, {"metrics", metric.name});
  const Value interval = lookup(entry, {"ci95"});
  const bool has_interval = interval.is_list() && interval.list().size() == 2;
  return fmt::format(
      "| {} | {} | {} | {}{} | {} | {} | {} |\n", markdown(suite.name),
      text_of(lookup(suite.entry, {"shots"})), lookup(suite.entry, {"chat"}) == true ? "yes" : "no",
      markdown(metric.name), wording::direction_note(metric), figure(number_of(lookup(entry, {"value"}))),
      has_interval ? figure(number_of(interval.list()[0])) + " to " + figure(number_of(interval.list()[1]))
                   : "-",
      text_of(lookup(entry, {"items"})));
}

// What a reader needs to judge whether these scores compare with others.
std::string conditions(const Run& run) {
  std::string text;
  const auto add = [&](std::string_view label, std::initializer_list<std::string_view> path) {
    const Value value = lookup(run.description, path);
    if (!value.is_null() && value != "") text += fmt::format("| {} | {} |\n", label, text_of(value));
  };
  add("Revision", {"model", "revision"});
  add("Precision", {"settings", "precision"});
  add("System prompt", {"settings", "system"});
  add("Most items of each subset", {"settings", "limit"});
  add("Seed", {"settings", "seed"});
  add("Judge", {"judge", "name"});
  add("Scored by", {"source"});
  add("Version of assay", {"assay", "version"});
  add("Finished", {"finished"});
  for (const SuiteRun& suite : run.suites) {
    const Value subsets = lookup(suite.entry, {"subsets"});
    if (!subsets.is_list() || subsets.list().empty()) continue;
    std::vector<std::string> names;
    for (const Value& subset : subsets.list()) names.push_back(text_of(subset));
    text += fmt::format("| Subsets of {} | {} |\n", markdown(suite.name), join(names, ", "));
  }
  return text;
}

}  // namespace

std::string model_card(const Run& run) {
  std::string scores;
  for (const SuiteRun& suite : run.suites) {
    for (const Metric& metric : suite.metrics) scores += score_row(suite, metric);
  }
  return fmt::format(R"({}
# {}

## Evaluation

| Suite | Shots | Chat | Metric | Value | 95% interval | Items |
|---|--:|---|---|--:|--:|--:|
{}
| Condition | Value |
|---|---|
{})",
                     front_matter(run), markdown(run.model()), scores, conditions(run));
}

}  // namespace assay
