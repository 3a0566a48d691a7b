#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/metric.h"

// Tables for a terminal or a CI log.
namespace assay {

using TableLine = std::vector<std::string>;

// The first columns are text, and the rest are numbers, which align to the right.
std::string align(const std::vector<TableLine>& lines, size_t text_columns);

// "-" for one that is not defined.
std::string figure(std::optional<double> value);
std::string figure(const std::optional<Interval>& interval);

// Names come from users' files. One that is not plain is shown in quotes, so that it cannot pass for anything
// else.
std::string label(const std::string& name);

}  // namespace assay
