#pragma once

#include <string>
#include <vector>

#include "reports/run/run.h"

namespace assay {

// The items of all the runs as JSON Lines, for web/item_table.js. What the runs share is there once, and the
// items are nearly all of a page's size, so they are lists and not maps.
//
//   a suite   {"name", "metrics": [name], "slicings": [{kind: value}]}, and then its items
//   an item   [id, index of its slicing, prompt, a result or null for each run...]
//   prompt    [question, target, [[name, texts, answers] for each set of choices], references, follow-ups]
//   result    [[score or null for each metric], [[likeliest choice, probabilities...] for each set], rest]
//
// Probabilities are in ten-thousandths. `rest` is a map of what few results have, and may be left out.
std::string item_table(const std::vector<const Run*>& runs);

}  // namespace assay
