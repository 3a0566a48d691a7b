#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

// Texts are compared as strings of symbols. A symbol is a code point, or the number of a word.
namespace assay {

// A malformed sequence reads as U+FFFD.
std::u32string code_points(std::string_view text);

// Numbers words from 0 as it meets them. Texts that are to be compared must share one.
class Vocabulary {
 public:
  char32_t number(const std::string& word);

  // The numbers of the words between whitespace.
  std::u32string number_words(std::u32string_view text);

 private:
  std::unordered_map<std::string, char32_t> numbers_;
};

}  // namespace assay
