#pragma once

#include <cstddef>
#include <vector>

#include "reports/lm_eval/results.h"
#include "reports/run/item_record.h"

namespace assay::lm_eval {

// One document, from its line for each filter.
struct Sample {
  size_t row = 0;
  ItemRecord item;    // with no scores yet
  Value::Map values;  // as logged, by "metric,filter"
};

// In the dataset's order. There is at least one.
std::vector<Sample> read_samples(const Task& task);

}  // namespace assay::lm_eval
