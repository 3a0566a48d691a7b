#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/run/run.h"
#include "suites/definition/catalog.h"

namespace assay {

void list_suites_command(const RunOptions& /*options*/) {
  for (const SuiteDefinition& suite : select_suites(builtin_suite_names(), {})) {
    std::vector<std::string> metrics;
    for (const MetricSpec& metric : suite.metrics) metrics.push_back(metric.name);
    fmt::print("{:<15}{} ({})\n", suite.name, suite.description, join(metrics, ", "));
  }
}

void show_suites_command(const RunOptions& options) {
  const char* separator = "";
  for (const SuiteDefinition& suite : select_suites(options.suites, options.suites_origin)) {
    fmt::print("{}{}", separator, suite.source);
    separator = "---\n";
  }
}

void fetch_suites_command(const RunOptions& options) {
  for (const SuiteDefinition& suite : select_suites(options.suites, options.suites_origin)) {
    const std::vector<DataFile> files =
        fetch_suite(suite, options.suite.data.value_or(dataset_cache_folder()));
    if (files.empty()) fmt::print("{} has nothing to download\n", excerpt(suite.name));
    for (const DataFile& file : files) fmt::print("{}: {} rows\n", file.path, file.rows);
  }
}

void validate_suites_command(const RunOptions& options) {
  for (const Suite& suite : load_suites(options)) {
    fmt::print("{} is valid: {} items, {} shots. Its first item asks:\n", excerpt(suite.name),
               suite.items.size(), suite.shots);
    // As `assay score` reads them.
    for (const ScoreRequest& request : suite.items.front().requests) {
      fmt::print("{}\n", to_json(Value::Map{{"context", request.context},
                                            {"continuations", Value::list_of(request.continuations)}}));
    }
  }
}

}  // namespace assay
