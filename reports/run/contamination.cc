#include "reports/run/contamination.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/log.h"
#include "base/text.h"
#include "reports/run/lookup.h"
#include "reports/run/rescoring.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

constexpr const char* kSlice = "contamination";
constexpr const char* kFound = "found";
constexpr const char* kNotFound = "not found";
constexpr const char* kNotSearched = "not searched";

void mark(SuiteRun& suite, const Field& findings) {
  std::set<std::string> found;
  for (const Field& item : findings.at("found").items()) found.insert(item.at("id").text());
  const std::vector<std::string> marks = split(findings.at("searched").text(), ' ');
  const std::set<std::string> searched(marks.begin(), marks.end());
  size_t unknown = 0;
  for (ItemRecord& item : suite.items) {
    // One from lm-eval has only its id.
    const bool is_known = item.digest.empty() || searched.contains(searched_mark(item.digest));
    if (!is_known) ++unknown;
    item.slices.emplace_back(kSlice, !is_known ? kNotSearched : found.contains(item.id) ? kFound : kNotFound);
  }
  if (unknown > 0)
    log_warning(fmt::format("{}: {} of its {} items were not searched for, and count only among all items",
                            label(suite.name), unknown, suite.items.size()));
}

// The figure and the count of all items, of those that were not found, and of those that were.
class Table {
 public:
  using Part = std::pair<double, size_t>;

  void add(const std::string& suite, const Metric& metric, std::initializer_list<Part> parts) {
    TableLine& line = lines_.emplace_back(TableLine{label(suite), label(metric.name)});
    for (const auto& [value, items] : parts)
      line.insert(line.end(), {figure(value), with_commas(static_cast<int64_t>(items))});
  }

  std::string text() const { return align(lines_, 2); }

 private:
  std::vector<TableLine> lines_ = {
      {"suite", "metric", "all", "items", "without those found", "items", "those found", "items"}};
};

}  // namespace

void mark_contamination(Run& run, const std::filesystem::path& findings) {
  std::error_code absent;
  const Field file =
      read_json_file(is_directory(findings, absent) ? findings / kContaminationFile : findings);
  expect_known_format(file);
  bool has_any = false;
  for (SuiteRun& suite : run.suites) {
    const auto own = file.at("suites").find(suite.name);
    if (!own) continue;
    has_any = true;
    mark(suite, *own);
    summarize_again(run, suite);
  }
  if (!has_any)
    throw file.error("it covers none of the suites of " + run.folder,
                     "Repeat `assay contamination` with that run's --suite.");
}

std::string contamination_table(const Run& run) {
  Table table;
  for (const SuiteRun& suite : run.suites) {
    const Value parts = at(suite.entry, {"slices", kSlice});
    if (parts.is_null()) continue;
    for (const Metric& metric : suite.metrics) {
      const auto part = [&](const Value& group) {
        const Value score = at(group, {"metrics", metric.name});
        if (score.is_null()) return Table::Part(NAN, 0);
        return Table::Part(at(score, {"value"}).number(), at(score, {"items"}).integer());
      };
      table.add(suite.name, metric,
                {part(suite.entry), part(at(parts, {kNotFound})), part(at(parts, {kFound}))});
    }
  }
  return table.text();
}

std::string contamination_table(const Comparison& comparison) {
  Table table;
  for (const SuiteComparison& suite : comparison.suites) {
    if (at(suite.baseline->entry, {"slices", kSlice}).is_null()) continue;
    for (const MetricComparison& own : suite.metrics) {
      const auto part = [&](std::string_view name) {
        std::vector<ItemPair> pairs = suite.pairing.pairs;
        std::erase_if(pairs,
                      [&](const ItemPair& pair) { return *slice_of(sliced_side(pair), kSlice) != name; });
        const Difference difference = difference_of(sample_of(own.metric, pairs));
        return Table::Part(difference.delta, difference.items);
      };
      table.add(suite.name(), own.metric,
                {{own.whole.delta, own.whole.items}, part(kNotFound), part(kFound)});
    }
  }
  return table.text();
}

}  // namespace assay
