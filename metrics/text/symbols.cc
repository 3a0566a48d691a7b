#include "metrics/text/symbols.h"

#include "base/text.h"

namespace assay {

std::u32string code_points(std::string_view text) {
  std::u32string decoded;
  decoded.reserve(text.size());
  for (size_t offset = 0; offset < text.size();) decoded += next_code_point(text, offset);
  return decoded;
}

char32_t Vocabulary::number(const std::string& word) {
  return numbers_.try_emplace(word, static_cast<char32_t>(numbers_.size())).first->second;
}

std::u32string Vocabulary::number_words(std::u32string_view text) {
  std::u32string words;
  std::string word;
  for (size_t i = 0; i < text.size(); ++i) {
    for (word.clear(); i < text.size() && !is_space(text[i]); ++i) append_code_point(word, text[i]);
    if (!word.empty()) words += number(word);
  }
  return words;
}

}  // namespace assay
