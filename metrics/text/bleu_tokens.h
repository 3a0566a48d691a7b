#pragma once

#include <string>
#include <string_view>

// sacreBLEU's tokenizers. Each returns the text with whitespace between its tokens.
namespace assay {

// `13a`: sets ASCII punctuation apart, but for apostrophes, hyphens in words, and points and commas in
// numbers.
std::u32string tokenize_13a(std::string_view text);

// `intl`: sets every Unicode symbol apart, and all punctuation outside numbers.
std::u32string tokenize_international(std::string_view text);

}  // namespace assay
