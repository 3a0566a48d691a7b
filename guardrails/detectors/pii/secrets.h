// The scanners of secrets.
#pragma once

#include <string_view>
#include <vector>

#include "guardrails/detectors/detector.h"

namespace assay::guard::pii {

// Those that are known by their own shape.
void find_tokens(std::string_view text, std::vector<Finding>& findings);
void find_private_keys(std::string_view text, std::vector<Finding>& findings);

// Those that are known by their place: in a URL, in a header, or after a name such as `password`.
void find_credentials(std::string_view text, std::vector<Finding>& findings);

}  // namespace assay::guard::pii
