#pragma once

#include <chrono>
#include <vector>

#include "harness/run/evaluation.h"
#include "harness/run/provenance.h"
#include "reports/run/run.h"
#include "reports/run/run_folder.h"

namespace assay {

class Crew;

// runs/<date>-<time>-<name>, made here and now so that no other run can take the same.
std::filesystem::path new_run_folder(const std::string& name);

std::vector<Suite> load_suites(const RunOptions& options);

struct RunOutcome {
  Run run;
  std::vector<SuiteSummary> summaries;
  std::vector<std::string> errors;  // of the items whose requests failed

  void expect_no_errors() const;
};

std::vector<std::string> errors_in(const Run& run);

// One run, from its checked input to its finished folder. It continues what the folder already holds.
class Runner {
 public:
  // A crew shares the work of `run_all`, and must outlive this.
  Runner(RunOptions options, std::vector<Suite> suites, Crew* crew = nullptr);

  // The run as it will be, with every item but no score.
  Run plan();

  // `extra` goes into run.json.
  RunOutcome run_all(const Value::Map& extra = {});

  // Some of the plan's items at a time, and then `finish`. Returns their records in the same order.
  std::vector<ItemRecord> run_some(const std::vector<const ItemRecord*>& planned);
  // Of the items that have been run.
  RunOutcome finish(const Value::Map& extra = {});

 private:
  const Credits& credits();
  void end_wait();
  void open_folder();
  void note_shard() const;
  void submit_all();
  void await(bool shows_progress);
  Work work() const;
  RunOutcome outcome_of(std::vector<ItemRecord> records, bool are_scored, const Value::Map& extra);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<std::chrono::steady_clock::time_point> planned_at_;
  RunOptions options_;
  std::vector<Suite> suites_;
  Crew* crew_;
  Cast cast_{options_, suites_};
  Evaluation evaluation_{suites_, cast_, options_.shard};
  std::optional<Credits> credits_;
  std::filesystem::path path_;
  std::unique_ptr<RunFolder> folder_;
  size_t resumed_ = 0;
};

}  // namespace assay
