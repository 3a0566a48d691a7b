#pragma once

#include <string>
#include <string_view>

namespace assay::instructions {

// ISO 639-1, such as "de".
bool is_language_code(const std::string& code);

// Whether most of the text is in that language, whatever its case. As in lm-eval, text without letters is in
// every language.
bool is_written_in(std::string_view text, const std::string& code);

}  // namespace assay::instructions
