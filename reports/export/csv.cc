#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/text.h"
#include "metrics/estimate.h"
#include "reports/export/escape.h"
#include "reports/export/exports.h"

namespace assay {
namespace {

using Cells = std::vector<std::string>;

std::string number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{}", *value) : "";
}

void add_metric_names(const Run& run, Cells& names) {
  for (const SuiteRun& suite : run.suites) {
    for (const Metric& metric : suite.metrics) {
      if (std::ranges::find(names, metric.name) == names.end()) names.push_back(metric.name);
    }
  }
}

// An item in its suite. Either is null if the run lacks it.
struct Side {
  const SuiteRun* suite = nullptr;
  const ItemRecord* item = nullptr;

  // A metric that is no mean is taken over this item alone.
  std::optional<double> score(const std::string& name) const {
    if (item == nullptr) return std::nullopt;
    const auto metric = std::ranges::find(suite->metrics, name, &Metric::name);
    const auto observation = metric == suite->metrics.end() ? std::nullopt : item->observation(*metric);
    if (!observation) return std::nullopt;
    if (is_mean(metric->aggregation)) return observation->value;
    const Stratum alone = {*observation};
    return estimate(*metric, std::span(&alone, 1)).value;
  }

  // The first output, or the likeliest choice.
  std::string answer() const {
    if (item == nullptr) return "";
    if (!item->outputs.empty()) return item->outputs.front().text;
    if (item->choices.empty()) return "";
    const Cells& texts = item->choices.front().texts;
    if (texts.empty() || item->loglikelihoods.size() < texts.size()) return "";
    const auto first = item->loglikelihoods.begin();
    return texts[std::max_element(first, first + std::ssize(texts)) - first];
  }

  std::string problems() const {
    if (item == nullptr) return "";
    Cells all = item->problems;
    if (item->truncated) all.emplace_back("truncated");
    if (!item->error.empty()) all.push_back("error: " + item->error);
    return join(all, "; ");
  }
};

std::string slices_of(const ItemRecord& item) {
  Cells slices;
  for (const auto& [kind, value] : item.slices) slices.push_back(fmt::format("{}: {}", kind, value));
  return join(slices, "; ");
}

std::string pair_line(const Cells& metrics, const std::string& status, Side baseline, Side candidate) {
  const ItemRecord& item = *(candidate.item != nullptr ? candidate : baseline).item;
  Cells cells = {item.suite, item.id, slices_of(item), status};
  for (const std::string& metric : metrics) {
    const auto before = baseline.score(metric);
    const auto after = candidate.score(metric);
    const bool has_delta = status == "paired" && before && after;
    cells.insert(cells.end(), {number(before), number(after), has_delta ? number(*after - *before) : ""});
  }
  cells.insert(cells.end(), {item.question, item.target, baseline.answer(), candidate.answer(),
                             baseline.problems(), candidate.problems()});
  return escape::csv_line(std::move(cells));
}

std::string suite_lines(const Cells& metrics, const SuiteComparison& suite) {
  std::unordered_map<std::string_view, const ItemRecord*> by_id;
  for (const ItemRecord& item : suite.candidate->items) by_id[item.id] = &item;
  std::string text;
  const auto add = [&](const char* status, const ItemRecord* baseline, const ItemRecord* candidate) {
    text += pair_line(metrics, status, {suite.baseline, baseline}, {suite.candidate, candidate});
  };
  for (const ItemPair& pair : suite.pairing.pairs) add("paired", pair.baseline, pair.candidate);
  for (const ItemRecord* item : suite.pairing.failed) add("failed", item, by_id[item->id]);
  for (const ItemRecord* item : suite.pairing.changed) add("changed", item, by_id[item->id]);
  for (const ItemRecord* item : suite.pairing.removed) add("removed", item, nullptr);
  for (const ItemRecord* item : suite.pairing.added) add("added", nullptr, item);
  return text;
}

std::string difference_line(Cells cells, const Metric& metric, const SliceDifference& slice) {
  const Difference& difference = slice.difference;
  const auto& interval = difference.ci95;
  const bool has_flips = is_mean(metric.aggregation);
  cells.insert(
      cells.end(),
      {metric.name, metric.direction(), slice.kind, slice.value, std::to_string(difference.items),
       number(difference.baseline), number(difference.candidate), number(difference.delta),
       number(difference.standard_error), interval ? number(interval->low) : "",
       interval ? number(interval->high) : "", number(difference.p_value), number(slice.holm_p_value),
       number(difference.detectable), has_flips ? std::to_string(difference.worse) : "",
       has_flips ? std::to_string(difference.better) : "", std::string(difference.method)});
  return escape::csv_line(std::move(cells));
}

}  // namespace

std::string items_csv(const Run& run) {
  Cells metrics;
  add_metric_names(run, metrics);
  Cells head = {"suite", "id", "slices", "status"};
  for (const std::string& metric : metrics) head.push_back("score:" + metric);
  head.insert(head.end(), {"question", "target", "answer", "problems"});

  std::string text = escape::csv_line(std::move(head));
  for (const SuiteRun& suite : run.suites) {
    for (const ItemRecord& item : suite.items) {
      const Side side{&suite, &item};
      Cells cells = {suite.name, item.id, slices_of(item), item.error.empty() ? "scored" : "error"};
      for (const std::string& metric : metrics) cells.push_back(number(side.score(metric)));
      cells.insert(cells.end(), {item.question, item.target, side.answer(), side.problems()});
      text += escape::csv_line(std::move(cells));
    }
  }
  return text;
}

std::string items_csv(const Comparison& comparison) {
  Cells metrics;
  add_metric_names(*comparison.baseline, metrics);
  add_metric_names(*comparison.candidate, metrics);
  Cells head = {"suite", "id", "slices", "status"};
  for (const std::string& metric : metrics)
    head.insert(head.end(), {"baseline:" + metric, "candidate:" + metric, "delta:" + metric});
  head.insert(head.end(), {"question", "target", "baseline_answer", "candidate_answer", "baseline_problems",
                           "candidate_problems"});

  std::string text = escape::csv_line(std::move(head));
  for (const SuiteComparison& suite : comparison.suites) text += suite_lines(metrics, suite);
  for (const std::string& name : comparison.missing_suites) {
    const SuiteRun* suite = comparison.baseline->find_suite(name);
    for (const ItemRecord& item : suite->items) text += pair_line(metrics, "removed", {suite, &item}, {});
  }
  for (const std::string& name : comparison.added_suites) {
    const SuiteRun* suite = comparison.candidate->find_suite(name);
    for (const ItemRecord& item : suite->items) text += pair_line(metrics, "added", {}, {suite, &item});
  }
  return text;
}

std::string metrics_csv(std::span<const Comparison> comparisons) {
  std::string text = escape::csv_line(
      {"candidate_run", "candidate_model", "suite",      "metric", "direction", "slice_kind", "slice",
       "items",         "baseline",        "candidate",  "delta",  "stderr",    "ci95_low",   "ci95_high",
       "p_value",       "holm_p_value",    "detectable", "worse",  "better",    "method"});
  for (const Comparison& comparison : comparisons) {
    for (const SuiteComparison& suite : comparison.suites) {
      const Cells start = {comparison.candidate->folder, comparison.candidate->model(), suite.name()};
      for (const MetricComparison& each : suite.metrics) {
        text += difference_line(start, each.metric, {.difference = each.whole});
        for (const SliceDifference& slice : each.slices) text += difference_line(start, each.metric, slice);
      }
    }
  }
  return text;
}

}  // namespace assay
