#pragma once

#include <span>
#include <vector>

#include "harness/run/entry.h"

namespace assay {

// Says which of `parts` each entry falls to. Every part gets about as much of each suite, and prompts that
// begin alike stay together. It goes by the items' text alone, so every machine finds the same.
std::vector<size_t> share_out(std::span<const Entry* const> entries, size_t parts);

}  // namespace assay
