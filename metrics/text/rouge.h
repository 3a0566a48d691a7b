#pragma once

#include <span>
#include <string>
#include <string_view>

// ROUGE (Lin, 2004) as the rouge-score package computes it. Words are runs of ASCII letters and digits, so
// text in another script scores 0.
namespace assay {

// The F-measures of ROUGE-1, ROUGE-2 and ROUGE-L, from 0 to 1.
struct Rouge {
  double unigrams = 0;
  double bigrams = 0;
  double subsequence = 0;
};

struct RougeOptions {
  bool stem = true;
  bool by_sentence = false;  // `subsequence` is rougeLsum, for which each line is a sentence
};

// Each measure takes its own best reference. The cost grows with the product of the texts' lengths.
Rouge rouge(std::string_view output, std::span<const std::string> references, RougeOptions options = {});

}  // namespace assay
