#pragma once

#include <string>
#include <vector>

#include "reports/run/run.h"

namespace assay::testing {

// Item `number` of the suite "quiz". It has two choices, of which the model gives its own 0.8.
ItemRecord quiz_item(size_t number, bool is_right);

// Of `count` such items, of which the first `wrong` are wrong.
std::vector<ItemRecord> quiz_items(size_t count, size_t wrong);

// The items are of one suite, whose one metric is named by the first item's score.
Run made_up_run(const std::string& model, std::vector<ItemRecord> items, Value::Map settings = {});

}  // namespace assay::testing
