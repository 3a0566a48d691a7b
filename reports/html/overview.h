#pragma once

#include <span>

#include "reports/compare/history.h"
#include "reports/gate/verdict.h"

// All that a page shows but the items. web/types.js describes it.
namespace assay {

Value overview_of(const Run& run);
Value overview_of(std::span<const Comparison> comparisons, const Verdict* verdict);
Value overview_of(const History& history);

}  // namespace assay
