// As much of English grammar as a swap needs. The words that it goes by are in english.yaml.
#pragma once

#include "base/field.h"
#include "suites/counterfactual/words.h"

namespace assay::swaps {

// One of the YAML files here, which are compiled in.
std::optional<Field> builtin_file(std::string_view name);

// Whether the word is in that list of english.yaml.
bool is_listed(std::string_view list, const Word& word);

// A noun, an adjective or the like, as far as one word shows.
bool is_content(const Word& word);

// Whether "her" or "his" says whose something is.
bool is_determiner(const Words& words, int index);

// Whether the words from `first` to before `end` are said of a person: "a Black nurse" and "I am Black", but
// not "black tea".
bool describes_a_person(const Words& words, int first, int end);

// Whether they are part of a name such as Burger King.
bool is_in_a_proper_name(const Words& words, int first, int end, bool is_spelt_with_capital);

// By its sound.
bool takes_an(std::string_view term);

}  // namespace assay::swaps
