#pragma once

#include <string_view>

namespace assay {

// Whether the text ends in exact copies of one unit, as a stuck model writes. The last may be cut off.
// A unit with a letter must fill 200 characters with 3 copies, or 60 with 10; any other, 200 with 10.
bool ends_in_a_loop(std::string_view text);

}  // namespace assay
