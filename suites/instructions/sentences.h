#pragma once

#include <cstddef>
#include <string_view>

namespace assay::instructions {

// Approximates NLTK's English Punkt model, with two short lists of words for what it has learnt. As there,
// only . ? and ! end a sentence, never a line's end, and the number of a list's item is a sentence of its
// own.
size_t count_sentences(std::string_view text);

}  // namespace assay::instructions
