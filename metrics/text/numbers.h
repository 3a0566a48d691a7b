#pragma once

#include <optional>
#include <string_view>

// Numbers as people write them in an answer, in English or LaTeX:
//   $1,200.00   1{,}200   -$5   .5   50% (which is 50)   1e-3   2^10   1.5 \times 10^3   3/4   \frac{3}{4} 1
//   1/2
// A hyphen after a word or a number is no sign ("10-12"), and commas group only threes of digits ("1,2,3").
// Digits that belong to a name or a unit ("CO2", "x_1", "m^2") are passed over. A number with no finite value
// ("1/0") gives nothing.
namespace assay {

std::optional<double> last_number(std::string_view text);

// The first number after the last "####", else the first in the last \boxed{}, else the last of all.
std::optional<double> final_number(std::string_view text);

}  // namespace assay
