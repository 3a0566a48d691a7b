#include <fmt/core.h>

#include "harness/cli/commands.h"
#include "harness/run/runner.h"
#include "reports/run/score_table.h"
#include "suites/rag/rag_suite.h"

namespace assay {

void rag_command(const RunOptions& given) {
  std::vector<std::string> files = given.runs;
  files.insert(files.end(), given.labelled.files.begin(), given.labelled.files.end());
  if (files.size() != 1)
    throw bad_input({}, "`rag` takes one file",
                    "Name the file of questions, retrieved passages and answers.");
  if (!given.judge.empty() && !given.guard.encoder.empty())
    throw bad_input({"--encoder"}, "a judge takes its place", "Leave out one of the two.");
  RunOptions options = given;
  options.suite.outputs = files.front();
  options.suite.data.reset();

  const RagSettings settings{options.rag.cutoffs, !options.judge.empty(), options.guard.encoder};
  const Value::Map record = {
      {"k", Value::list_of(settings.cutoffs)}, {"qrels", options.rag.qrels}, {"encoder", settings.encoder}};
  std::vector<Suite> suites;
  suites.push_back(load_rag_suite(files.front(), options.rag.qrels, settings, options.suite));
  const RunOutcome outcome = Runner(options, std::move(suites)).run_all({{"rag", record}});
  fmt::print("{}", score_table(outcome.summaries));
  outcome.expect_no_errors();
}

}  // namespace assay
