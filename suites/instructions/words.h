#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace assay::instructions {

// As Python's isupper and islower: at least one letter has a case, and all that have one have this one.
bool is_upper_case(std::string_view text);
bool is_lower_case(std::string_view text);

// Equal for texts that differ only in case, character by character.
std::string fold_case(std::string_view text);

std::vector<std::string_view> split_at_spaces(std::string_view text);

// A word is a run of letters, marks, digits and underscores, so "don't" is two.
size_t count_words(std::string_view text);

// Whether `word` occurs other than as part of a longer one.
bool contains_word(std::string_view text, std::string_view word);

// After any opening quotes, and up to a space or a punctuation mark.
std::string_view first_word(std::string_view text);

// These are the Penn Treebank's words, as NLTK finds them: "WELL-KNOWN" is one, "DON'T" is two, and "I'm"
// has one.
size_t count_capital_words(std::string_view text);

}  // namespace assay::instructions
