#pragma once

#include <span>

namespace assay {

// How often two prompts' decisions differ, less how often each one's own samples do. Its expectation is 0 if
// the model treats them alike, at any temperature. With one sample each it is 0 or 1.
double excess_flips(std::span<const int> first, std::span<const int> second);

}  // namespace assay
