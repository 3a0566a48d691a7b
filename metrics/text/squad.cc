#include "metrics/text/squad.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/text.h"
#include "metrics/text/ngrams.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

bool is_ascii_punctuation(char32_t c) { return c < 0x80 && (U_GET_GC_MASK(c) & (U_GC_P_MASK | U_GC_S_MASK)); }
bool is_alphanumeric(char32_t c) { return U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK); }

// An article ends wherever Python's \b is, so also at a curly quote or a dash.
void blank_articles(std::u32string& text) {
  for (auto start = text.begin(); start != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_alphanumeric);
    const std::u32string_view word(start, end);
    if (word == U"a" || word == U"an" || word == U"the") std::fill(start, end, U' ');
    start = std::find_if(end, text.end(), is_alphanumeric);
  }
}

std::u32string normalize(std::string_view answer) {
  std::u32string text = code_points(to_lower(answer));
  std::erase_if(text, is_ascii_punctuation);
  blank_articles(text);
  return text;
}

}  // namespace

SquadScore squad_score(std::string_view output, std::span<const std::string> references) {
  Vocabulary vocabulary;
  const std::u32string words = vocabulary.number_words(normalize(output));
  const Ngrams unigrams(words, 1);
  double f1 = 0;
  for (const std::string& text : references) {
    const std::u32string reference = vocabulary.number_words(normalize(text));
    if (reference == words) return {.exact_match = 1, .f1 = 1};
    f1 = std::max(f1, f_measure(unigrams.matches(reference)[0], words.size(), reference.size()));
  }
  return {.exact_match = 0, .f1 = f1};
}

}  // namespace assay
