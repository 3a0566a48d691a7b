#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reports/run/item_record.h"

namespace assay {

// What a check is about: a suite's scores, a load's timings, how far the model's outputs stray, or two logs
// of traffic.
enum class CheckKind { suite, bench, fidelity, drift };

// The key that such a check starts with.
const char* name_of(CheckKind kind);
// What it counts: "items", "requests", "windows" or "exchanges".
const char* items_of(CheckKind kind);

// It passes if every one of its limits holds. It has at least one, unless it is a test of drift.
struct Check {
  Place place;
  CheckKind kind = CheckKind::suite;
  std::string suite;
  std::string metric;  // or the figure of bench.json, fidelity.json or drift.json
  std::string load;
  std::string slice_kind;                  // empty for the whole suite
  std::optional<std::string> slice_value;  // with none, every slice of that kind must pass

  std::optional<double> max_drop;  // on candidate less baseline, in the metric's own units
  std::optional<double> max_rise;
  std::optional<double> max_ratio;  // on candidate over baseline
  std::optional<double> min_ratio;
  std::optional<double> min;  // on the candidate's own value
  std::optional<double> max;
  std::optional<size_t> max_new_failures;
  size_t max_missing = 0;
  bool advisory = false;  // it is reported, and decides nothing

  // For a disparity: the kinds of slice whose groups it compares. With none, each that the run compared must
  // pass.
  std::vector<std::string> attribute;
  // A bias score's, once the metric is known. Either margin is then on the distance from it.
  std::optional<double> neutral;

  bool covers(const ItemRecord& item) const;
  bool needs_baseline() const {
    return kind == CheckKind::bench ? min_ratio || max_ratio : kind != CheckKind::drift;
  }
  bool is_relative() const { return max_drop || max_rise || max_ratio || min_ratio || max_new_failures; }
  bool has_limit() const { return is_relative() || min || max; }
  bool is_on_each_slice() const { return !slice_kind.empty() && !slice_value; }

  // Its suite, its load, "fidelity" or "drift".
  std::string subject() const;
  // "mmlu acc", "mmlu acc (category: stem)", "mmlu acc (each category)", "chat ttft_p95_ms" or "fidelity
  // kl_mean".
  std::string name() const;
  // "drops by at most 0.01 and is at least 0.5".
  std::string demand() const;
};

struct Policy {
  std::string file;
  double confidence = 0.95;  // one-sided
  std::vector<Check> checks;

  bool has(CheckKind kind) const;
  bool has_only(CheckKind kind) const;
};

// Flags that a policy may set for both of its sides, beside its own keys.
inline constexpr std::array kSharedSettings = {
    "data",     "shots",           "limit",         "chat",    "system",        "seed",
    "judge",    "judge_name",      "device",        "threads", "no_early_stop", "counterfactual",
    "slice_by", "sentiment_model", "toxicity_model"};

// Its checks. What it says of how to come by the evidence is left to the caller.
Policy read_policy(const Field& root);

}  // namespace assay
