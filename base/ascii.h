// Classes of bytes, for scanners. Unlike <cctype>'s, they heed no locale and take a negative char.
#pragma once

#include <algorithm>
#include <string_view>

namespace assay {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_letter(char byte) { return is_lower(byte) || is_upper(byte); }
constexpr bool is_alnum(char byte) { return is_letter(byte) || is_digit(byte); }
constexpr bool is_among(char byte, std::string_view set) { return std::ranges::find(set, byte) != set.end(); }

}  // namespace assay
