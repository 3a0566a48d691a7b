#include "reports/run/rescoring.h"

#include "reports/run/lookup.h"

namespace assay {

SuiteSummary summarize_again(Run& run, SuiteRun& suite, const std::vector<std::string>& attributes) {
  SuiteSummary summary = summarize(suite.name, suite.metrics, suite.items, attributes);
  Value::Map entry = suite.entry.map();
  for (auto& [key, value] : to_value(summary)) set_member(entry, key, std::move(value));
  suite.entry = std::move(entry);

  Value::Map suites = at(run.description, {"suites"}).map();
  set_member(suites, suite.name, suite.entry);
  Value::Map description = run.description.map();
  set_member(description, "suites", std::move(suites));
  run.description = std::move(description);
  return summary;
}

}  // namespace assay
