#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/compare/comparison.h"
#include "reports/gate/policy.h"

namespace assay {

// From best to worst.
enum class Decision { pass, inconclusive, fail };

std::string_view name_of(Decision decision);

// A check's result on one set of items. Those of a load are its requests, and those of a text its windows.
struct Finding {
  std::string slice;  // its value, if the check has one; or which point of a load's curve
  Decision decision = Decision::inconclusive;
  std::string reason;  // one or two whole sentences, for any decision

  Difference difference;  // with no items if the suite or the metric is missing
  bool lower_is_better = false;
  std::optional<Interval> bounds;        // of the delta, each one-sided at the policy's confidence
  std::optional<Interval> value_bounds;  // of the candidate's value, if the check limits that
  size_t missing = 0;                    // of the baseline's items
  std::optional<size_t> items_needed;    // about how many would settle it, if it is inconclusive
  bool stopped_early = false;

  std::optional<double> ratio;  // of timings: candidate over baseline
  std::optional<Interval> ratio_bounds;

  // How much further a bias score is from its neutral value, or the most that any two groups have moved
  // apart.
  std::optional<double> drift;
  std::optional<Interval> drift_bounds;
};

struct CheckResult {
  Check check;
  Finding finding;              // of a check on each slice or on a curve, the worst
  std::vector<Finding> slices;  // and then all of them, worst first
};

// How `gate --model` went about it.
struct CanaryAccount {
  uint32_t seed = 0;  // of the order of the items
  size_t items_run = 0;
  size_t items_planned = 0;

  bool stopped_early() const { return items_run < items_planned; }
};

// How a verdict refers to a baseline or a candidate.
struct SideName {
  std::string model;
  std::string folder;  // of its run, if it has one
};

struct Verdict {
  Decision decision = Decision::inconclusive;
  std::string policy_file;
  double confidence = 0;
  std::vector<CheckResult> checks;  // one for each of the policy's
  std::optional<CanaryAccount> canary;

  SideName baseline;
  SideName candidate;
  // Beyond those of a comparison, if there is one.
  std::vector<Change> changes;
  std::vector<std::string> warnings;
};

// For a terminal.
std::string verdict_text(const Verdict& verdict);

// verdict.json. There may be no comparison.
Value to_value(const Verdict& verdict, const Comparison* comparison);

}  // namespace assay
