#pragma once

#include <string>
#include <string_view>

// GPT-2's way to spell any byte as one visible character: a space is "Ġ" and a line feed is "Ċ".
namespace assay::tokenizer {

void append_spelling(std::string_view bytes, std::string& spelling);

// The inverse. Stops and returns false at a character outside the alphabet.
bool append_bytes(std::string_view spelling, std::string& bytes);

}  // namespace assay::tokenizer
