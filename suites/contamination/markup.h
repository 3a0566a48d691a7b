#pragma once

#include <string_view>

// HTML, as a corpus that was crawled may still have it. Each function starts at the `<` or the `&`, moves
// past what it reads, and gives the character that stands for it. Text that is no markup is read as one
// character.
namespace assay {

// Only the common tags count, since an item may well say "a<b and c>d".
char32_t read_tag(std::string_view source, size_t& at);
// An accented letter loses its accent, and any other named character is a space.
char32_t read_entity(std::string_view source, size_t& at);

}  // namespace assay
