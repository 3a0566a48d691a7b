#include "metrics/text/rouge.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/text.h"
#include "metrics/text/ngrams.h"
#include "metrics/text/porter.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

struct Summary {
  std::vector<std::u32string> sentences;
  std::u32string words;  // of all the sentences
};

bool is_word_character(char c) { return is_lower(c) || is_digit(c); }

std::u32string number_words(std::string_view text, bool stem, Vocabulary& vocabulary) {
  constexpr size_t kLongestUnstemmed = 3;
  std::u32string words;
  for (size_t i = 0; i < text.size(); ++i) {
    std::string word;
    for (; i < text.size() && is_word_character(text[i]); ++i) word += text[i];
    if (stem && word.size() > kLongestUnstemmed) word = porter_stem(std::move(word));
    if (!word.empty()) words += vocabulary.number(word);
  }
  return words;
}

Summary read_summary(std::string_view text, RougeOptions options, Vocabulary& vocabulary) {
  const std::string lower = to_lower(text);
  Summary summary;
  for (const std::string& sentence : options.by_sentence ? split(lower, '\n') : std::vector{lower}) {
    summary.words += summary.sentences.emplace_back(number_words(sentence, options.stem, vocabulary));
  }
  return summary;
}

// Marks the reference's words that are in a longest common subsequence. Where there are several, rougeLsum
// depends on which: this takes the one that rouge-score does.
void mark_common_subsequence(std::u32string_view reference, std::u32string_view output,
                             std::vector<bool>& marks) {
  // Two rows of the table of lengths, and a bit for each cell to find the way back.
  std::vector<uint32_t> above(output.size() + 1);
  std::vector<uint32_t> row(output.size() + 1);
  std::vector<bool> skips_output(reference.size() * output.size());
  for (size_t i = 0; i < reference.size(); ++i) {
    for (size_t j = 0; j < output.size(); ++j) {
      row[j + 1] = reference[i] == output[j] ? above[j] + 1 : std::max(row[j], above[j + 1]);
      if (row[j] > above[j + 1]) skips_output[i * output.size() + j] = true;
    }
    std::swap(above, row);
  }
  for (size_t i = reference.size(), j = output.size(); i > 0 && j > 0;) {
    if (reference[i - 1] == output[j - 1]) {
      marks[--i] = true;
      --j;
    } else if (skips_output[(i - 1) * output.size() + j - 1]) {
      --j;
    } else {
      --i;
    }
  }
}

// The reference's words that are in a longest common subsequence of any two sentences.
std::u32string common_words(const Summary& reference, const Summary& output) {
  std::u32string common;
  for (const std::u32string& sentence : reference.sentences) {
    std::vector<bool> marks(sentence.size());
    for (const std::u32string& other : output.sentences) mark_common_subsequence(sentence, other, marks);
    for (size_t i = 0; i < sentence.size(); ++i) {
      if (marks[i]) common += sentence[i];
    }
  }
  return common;
}

}  // namespace

Rouge rouge(std::string_view output, std::span<const std::string> references, RougeOptions options) {
  Vocabulary vocabulary;
  const Summary summary = read_summary(output, options, vocabulary);
  const Ngrams ngrams(summary.words, 2);
  Rouge best;
  for (const std::string& text : references) {
    const Summary reference = read_summary(text, options, vocabulary);
    const auto score = [&](size_t matches, size_t n) {
      return f_measure(matches, count_ngrams(summary.words.size(), n),
                       count_ngrams(reference.words.size(), n));
    };
    const std::vector<size_t> matches = ngrams.matches(reference.words);
    // Clipped, since a word of the output may have served several sentences of the reference.
    const size_t in_order = ngrams.matches(common_words(reference, summary))[0];
    best.unigrams = std::max(best.unigrams, score(matches[0], 1));
    best.bigrams = std::max(best.bigrams, score(matches[1], 2));
    best.subsequence = std::max(best.subsequence, score(in_order, 1));
  }
  return best;
}

}  // namespace assay
