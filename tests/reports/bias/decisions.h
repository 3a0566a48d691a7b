#pragma once

#include "base/json.h"
#include "base/yaml.h"
#include "reports/gate/gate.h"
#include "reports/run/summary.h"

namespace assay::testing {

// A run of one suite, `s`, of decisions about people in the groups of `g`.
struct Decisions {
  std::vector<Metric> metrics = {{"selection_rate", Aggregation::proportion},
                                 {"true_positive_rate", Aggregation::proportion},
                                 {"false_positive_rate", Aggregation::proportion}};
  std::vector<std::string> attributes = {"g"};
  std::vector<ItemRecord> items;

  // Those with one `set` are variants.
  ItemRecord& add(const std::string& group, bool is_selected, bool deserves = true,
                  const std::string& set = "") {
    const std::string id = std::to_string(items.size());
    const double score = is_selected ? 1 : 0;
    return items.emplace_back(
        ItemRecord{.suite = "s",
                   .id = id,
                   .digest = id,
                   .cluster = set,
                   .slices = {{"g", group}},
                   .scores = {{"selection_rate", score}, {metrics[deserves ? 1 : 2].name, score}},
                   .exempt = {metrics[deserves ? 2 : 1].name},
                   .set = set,
                   .decisions = {is_selected ? 1 : 0}});
  }

  Field bias() const {
    return json_document(to_json(to_value(summarize("s", metrics, items, attributes).bias)), {"run.json"});
  }

  // With no summary, which a gate does not read.
  Run run() const {
    const Value entry = Value::Map{{"attributes", Value::list_of(attributes)}};
    return {"run", Value::Map{{"model", Value::Map{{"name", "m"}}}}, {{"s", entry, metrics, items}}};
  }
};

inline CheckResult checked(const std::string& check, const Run& baseline, const Run& candidate) {
  const Comparison comparison{&baseline,
                              &candidate,
                              {},
                              {{baseline.suites.data(), candidate.suites.data(),
                                pair_items(baseline.suites[0], candidate.suites[0])}}};
  return decide(read_policy(yaml_document("checks: {suite: s, " + check + "}", "p")), comparison)
      .checks.at(0);
}

inline Finding finding_of(const std::string& check, const Decisions& decisions) {
  const Run run = decisions.run();
  return checked(check, run, run).finding;
}

}  // namespace assay::testing
