#pragma once

#include <cstddef>

namespace assay {

// The chance that one of k outputs passes, estimated without bias from `samples` outputs (Chen et al., 2021).
// With fewer than k samples there is no such estimate, which is an error.
double pass_at_k(size_t samples, size_t passed, size_t k);

}  // namespace assay
