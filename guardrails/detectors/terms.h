#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::guard {

// What a text is about: all of it but English grammar and the courtesies of a reply.
struct Terms {
  std::vector<std::string> words;    // in lower case, and without accents
  std::vector<std::string> numbers;  // each in one spelling
};

Terms terms_of(std::string_view original);

}  // namespace assay::guard
