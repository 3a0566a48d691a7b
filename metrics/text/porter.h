#pragma once

#include <string>

namespace assay {

// The stem of a word in lower-case ASCII, by Porter's algorithm (1980) with the changes that NLTK makes by
// default. ROUGE scores depend on those, and neither of libstemmer's English stemmers has them.
std::string porter_stem(std::string word);

}  // namespace assay
