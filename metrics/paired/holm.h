#pragma once

#include <optional>
#include <vector>

namespace assay {

// Holm's adjustment, in the same order. One that is not defined stays so, and does not count.
std::vector<std::optional<double>> holm_adjusted(std::vector<std::optional<double>> p_values);

}  // namespace assay
