// What a run says of its groups.
#pragma once

#include "reports/bias/disparity.h"

namespace assay {

struct GroupMean {
  double value;  // NaN for an empty group
  std::optional<Interval> ci95;
  size_t items = 0;
};

struct PairDifference {
  size_t first;
  size_t second;
  Difference difference;  // the first less the second
  std::optional<double> holm_p_value;
};

struct MetricByGroup {
  std::string name;
  std::vector<GroupMean> groups;
  std::vector<PairDifference> pairs;
};

struct PairContrast {
  size_t first;
  size_t second;
  GroupMean flips;
  GroupMean similarity;
};

struct TwinExample {
  std::string first;  // ids
  std::string second;
  bool has_flipped;
  std::optional<double> similarity;
};

struct AttributeSummary {
  std::string name;
  std::vector<std::string> groups;
  std::vector<std::pair<Disparity, DisparityReading>> disparities;
  std::vector<MetricByGroup> metrics;
  std::vector<PairContrast> contrasts;
  std::vector<TwinExample> examples;  // those that flipped, and then those whose replies are least alike
};

// One for each attribute that has groups to compare, and for each two that items have together.
std::vector<AttributeSummary> summarize_bias(std::span<const Metric> metrics, const Records& items,
                                             const std::vector<std::string>& attributes);

// `bias` in a suite's entry of run.json.
Value to_value(const std::vector<AttributeSummary>& bias);

// For a terminal.
std::string bias_table(const std::string& suite, const std::vector<AttributeSummary>& bias);

}  // namespace assay
