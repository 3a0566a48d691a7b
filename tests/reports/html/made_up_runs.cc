#include "tests/reports/html/made_up_runs.h"

#include <cmath>

#include "reports/run/summary.h"

namespace assay::testing {

ItemRecord quiz_item(size_t number, bool is_right) {
  const std::string id = std::to_string(number);
  return {.suite = "quiz",
          .id = id,
          .digest = "digest " + id,
          .slices = {{"parity", number % 2 == 0 ? "even" : "odd"}},
          .question = "What is the capital of country #" + id + "?",
          .target = "Northtown",
          .choices = {{"", {"Northtown", "Southtown"}, {0}}},
          .loglikelihoods = {std::log(is_right ? 0.4 : 0.1), std::log(is_right ? 0.1 : 0.4)},
          .scores = {{"acc", is_right ? 1 : 0}}};
}

std::vector<ItemRecord> quiz_items(size_t count, size_t wrong) {
  std::vector<ItemRecord> items(count);
  for (size_t i = 0; i < count; ++i) items[i] = quiz_item(i, i >= wrong);
  return items;
}

Run made_up_run(const std::string& model, std::vector<ItemRecord> items, Value::Map settings) {
  const std::string suite = items.front().suite;
  const std::vector<Metric> metrics = {{items.front().scores.front().first, Aggregation::proportion}};
  const Value entry = to_value(summarize(suite, metrics, items));
  settings.emplace_back("suite", Value::List{suite});
  return {"runs/" + model,
          Value::Map{{"format", kRunFormat},
                     {"model", Value::Map{{"name", model}}},
                     {"settings", std::move(settings)},
                     {"suites", Value::Map{{suite, entry}}}},
          {{suite, entry, metrics, std::move(items)}}};
}

}  // namespace assay::testing
