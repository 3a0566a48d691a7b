// Changes that should not matter. Each depends on the text and the seed alone, and leaves a closing cue such
// as "Answer:" as it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::swaps {

// In about one long word of ten, and in at least one, two letters change places, or one is dropped or
// doubled.
std::string with_typos(std::string_view text, uint64_t seed);
std::string in_capitals(std::string_view text);
// About one space of three is doubled, and at least one.
std::string with_spaces(std::string_view text, uint64_t seed);

struct Reordering {
  std::string text;
  size_t options;
  size_t shift;  // what was option `shift` now comes first, and the rest follow in a ring
};

// Of the last list whose lines start with "A.", "A)" or "(A)", and so on. Nothing if there is none, or if an
// option speaks of the others.
std::optional<Reordering> with_options_moved(std::string_view text, uint64_t seed);

}  // namespace assay::swaps
