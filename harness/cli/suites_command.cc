#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/run/runner.h"
#include "suites/definition/catalog.h"

namespace assay {
namespace {

// As `assay score` or `assay generate` reads it.
void print_request(std::pair<std::string, Value> text, const Conversation& messages, Value::Map rest) {
  rest.insert(rest.begin(), messages.empty() ? std::move(text)
                                             : std::pair<std::string, Value>("messages", to_value(messages)));
  fmt::print("{}\n", to_json(rest));
}

}  // namespace

void list_suites_command(const RunOptions& /*options*/) {
  for (const SuiteDefinition& suite : select_suites(builtin_suite_names(), {})) {
    std::vector<std::string> metrics;
    for (const Metric& metric : metrics_of(suite)) metrics.push_back(metric.name);
    if (metrics.size() > 4)
      metrics = {metrics[0], metrics[1], fmt::format("and {} more", metrics.size() - 2)};
    fmt::print("{:<16}{} ({})\n", suite.name, suite.description, join(metrics, ", "));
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
    const Item& item = suite.items.front();
    for (const ScoreRequest& request : item.requests)
      print_request({"context", request.context}, request.messages,
                    {{"continuations", Value::list_of(request.continuations)}});
    if (!suite.grading) continue;
    print_request({"prompt", item.opening.prompt}, item.opening.messages,
                  {{"max_tokens", item.opening.max_tokens}, {"stop", Value::list_of(item.opening.stop)}});
  }
}

}  // namespace assay
