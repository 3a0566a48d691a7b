#pragma once

#include <string_view>

// Kinds of character, as the reference's tables have them. Some of those are years older than ICU's.
namespace assay::tokenizer {

// Unicode's whitespace. `is_space` is Python's, which has four control characters more.
bool is_white(char32_t code_point);
// The offset, moved over any of it.
size_t before_whitespace(std::string_view text, size_t offset, size_t limit);
size_t after_whitespace(std::string_view text, size_t offset);

// BERT's own kinds.
bool is_control(char32_t code_point);
bool is_ideograph(char32_t code_point);
bool is_accent(char32_t code_point);
bool is_punctuation(char32_t code_point);

}  // namespace assay::tokenizer
