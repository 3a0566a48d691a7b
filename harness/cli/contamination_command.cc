#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/machine.h"
#include "harness/cli/commands.h"
#include "harness/contamination/findings.h"
#include "harness/gate/publishing.h"
#include "harness/run/runner.h"
#include "reports/run/contamination.h"
#include "suites/data/corpus.h"
#include "suites/definition/catalog.h"

namespace assay {

void contamination_command(const RunOptions& options) {
  const ContaminationOptions& own = options.contamination;
  if (options.suites.empty())
    throw bad_input({}, "no suite was given", "Add --suite with the items to look for.");
  if (own.corpus.empty())
    throw bad_input({}, "no corpus was given", "Add --corpus with a file or a folder of training text.");
  ContaminationFindings findings{own, corpus_files(own.corpus)};
  for (const SuiteDefinition& definition : select_suites(options.suites, options.suites_origin)) {
    const Suite& suite = findings.suites.emplace_back(load_suite(definition, options.suite));
    std::ranges::move(needles_of(definition, suite), std::back_inserter(findings.needles));
  }
  // A folder that cannot be made is to be known before the search.
  if (options.out) make_folders(*options.out);

  findings.search = search_corpus(Matcher(findings.needles, own.ngram, own.least_overlap), findings.files,
                                  options.engine.threads.value_or(usable_cores()));
  if (findings.search.bytes == 0)
    throw bad_input({own.corpus.front()}, "the corpus is empty", "Check that this is the one you meant.");
  const std::filesystem::path folder = options.out ? *options.out : new_run_folder("contamination");
  const Bulletin bulletin = bulletin_of(findings, !options.no_text);
  write_file_atomically(folder / kContaminationFile, to_json(to_value(findings), 2) + "\n");
  write_report_beside_any_run(folder, "contamination", bulletin_page(bulletin));
  fmt::print("{}", bulletin_text(bulletin));
}

}  // namespace assay
