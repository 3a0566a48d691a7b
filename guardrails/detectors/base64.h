#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guardrails/detectors/views.h"

namespace assay::guard {

struct EncodedMessage {
  TextSpan span;
  std::string text;
};

// The text that runs of Base64 spell, in either alphabet, wrapped in lines or not. Binary data gives none.
std::vector<EncodedMessage> find_base64(std::string_view text);

// Whether a run could go on after the line break that follows this text.
bool ends_in_a_line_of_base64(std::string_view text);

}  // namespace assay::guard
