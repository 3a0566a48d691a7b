#pragma once

#include <optional>

#include "metrics/paired/blocks.h"
#include "reports/load/figures.h"

namespace assay {

// How a figure of bench.json gets its bounds.
enum class Bounding {
  percentile,  // from ranks and blocks
  rate,        // from blocks
  share,       // of the requests, each good or not
  exact,       // a plain count, which is its own bound
  none
};

Bounding bounding_of(const LoadFigure& figure);

// A point's figure, with its requests cut into that many blocks. Nothing if it was not measured.
std::optional<BlockedFigure> blocked_figure(const LoadPoint& point, const LoadFigure& figure, size_t blocks,
                                            double confidence);

}  // namespace assay
