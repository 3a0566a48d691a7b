#pragma once

#include "harness/cli/options.h"
#include "reports/gate/verdict.h"

// Each command writes its results to standard output, and throws an Error if it cannot.
namespace assay {

void run_command(const RunOptions& options);
void merge_command(const RunOptions& options);
void bench_command(const RunOptions& options);
void fidelity_command(const RunOptions& options);
void doctor_command(const RunOptions& options);
// The flags override the file, which is a matrix. A dry run only shows its plan.
void sweep_command(const RunOptions& options, const GivenFlags& flags, const std::string& file,
                   bool is_dry_run);

void compare_command(const RunOptions& options);
Decision gate_command(const RunOptions& options, const GivenFlags& flags);
void history_command(const RunOptions& options);
void report_command(const RunOptions& options);

void contamination_command(const RunOptions& options);
void rag_command(const RunOptions& given);
void review_export_command(const RunOptions& options);
void review_import_command(const RunOptions& options);
Decision drift_command(const RunOptions& given, const GivenFlags& flags);

void tokenize_command(const RunOptions& options);
void score_command(const RunOptions& options);
void generate_command(const RunOptions& options);
void counterfactual_command(const RunOptions& options);

void serve_command(const RunOptions& given);

void guard_check_command(const RunOptions& options);
void guard_eval_command(const RunOptions& options);
void guard_fit_command(const RunOptions& options);
void guard_import_command(const RunOptions& options);
// These two return whether all is well.
bool guard_test_command(const RunOptions& options);
bool guard_verify_command(const RunOptions& options);

void list_suites_command(const RunOptions& options);
void show_suites_command(const RunOptions& options);
void fetch_suites_command(const RunOptions& options);
void validate_suites_command(const RunOptions& options);

}  // namespace assay
