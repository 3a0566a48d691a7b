#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "suites/instructions/pattern.h"

// The marks that give a response its form. These are IFEval's rules, which are looser than Markdown's.
namespace assay::instructions {

size_t count_bullets(std::string_view text);       // lines that start with - or with one *
size_t count_highlights(std::string_view text);    // *this* or **this**
size_t count_placeholders(std::string_view text);  // [this]
bool has_title(std::string_view text);             // <<this>>
bool is_quoted(std::string_view text);
bool is_json(std::string_view text);  // bare, or in a code fence

// The stripped parts between dividers. One may open or close the text, but two in a row leave no parts.
std::vector<std::string_view> divided_parts(std::string_view text, std::string_view divider);

// The word and a number, as in "Section 2".
Pattern heading_pattern(std::string_view word);
// The marker, with a space allowed after each full stop: "p.s." or "p. s.".
Pattern postscript_pattern(std::string_view marker);

}  // namespace assay::instructions
