#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/value.h"
#include "metrics/metric.h"
#include "reports/bias/summary.h"
#include "reports/run/item_record.h"

namespace assay {

// The metrics of some of a suite's items.
struct Group {
  std::string name;
  size_t items = 0;
  size_t truncated = 0;
  size_t errors = 0;
  std::map<std::string, size_t> problems;  // how many items have each
  // For each metric of the suite.
  std::vector<Estimate> estimates;
  std::vector<size_t> scored;
};

// One way to cut a suite, such as by subject.
struct Slicing {
  std::string name;
  std::vector<Group> groups;
};

struct SuiteSummary {
  std::vector<Metric> metrics;
  Group whole;  // named as the suite
  std::vector<Slicing> slicings;
  std::vector<AttributeSummary> bias;
};

// `items` are one suite's, in its own order, so that the sums do not depend on which finished first.
// `attributes` are the kinds of slice whose groups are to be compared.
SuiteSummary summarize(std::string suite, std::vector<Metric> metrics, std::span<const ItemRecord> items,
                       const std::vector<std::string>& attributes = {});

// Null for what is not defined.
Value to_value(std::optional<double> number);
Value to_value(const std::optional<Interval>& interval);

// The suite's entry in run.json.
Value::Map to_value(const SuiteSummary& summary);

// What that entry says a metric is.
Metric read_metric(const Field& entry);

}  // namespace assay
