#include "tests/reports/scored_runs.h"

#include "base/json.h"
#include "reports/run/summary.h"

namespace assay::testing {

Run ScoredRun::operator()(const std::vector<double>& scores, const std::string& folder) const {
  std::vector<ItemRecord> items;
  for (const double score : scores) {
    const std::string id = std::to_string(items.size());
    items.push_back({.suite = "s",
                     .id = id,
                     .digest = id,
                     .cluster = cluster_size > 1 ? std::to_string(items.size() / cluster_size) : "",
                     .slices = {{"half", items.size() % 2 == 0 ? "even" : "odd"}},
                     .scores = {{metric.name, score}}});
  }
  Value::Map suite = to_value(summarize("s", {metric}, items));
  suite.insert(suite.end(), entry.begin(), entry.end());
  Value::Map description = {{"format", kRunFormat},
                            {"model", Value::Map{{"name", "m"}}},
                            {"settings", settings},
                            {"suites", Value::Map{{"s", suite}}}};
  description.insert(description.end(), extra.begin(), extra.end());
  return assemble_run(folder, json_document(to_json(description), {"run.json"}), std::move(items));
}

std::vector<double> ones(size_t count, size_t first, size_t end) {
  std::vector<double> scores(count, 1);
  for (size_t i = first; i < end; ++i) scores[i] = 0;
  return scores;
}

}  // namespace assay::testing
