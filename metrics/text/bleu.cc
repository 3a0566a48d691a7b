#include "metrics/text/bleu.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/text/bleu_tokens.h"
#include "metrics/text/ngrams.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

constexpr size_t kOrders = 4;

// Where each count lies.
constexpr size_t kOutputLength = 0;
constexpr size_t kReferenceLength = 1;
constexpr size_t kMatches = 2;
constexpr size_t kTotals = kMatches + kOrders;

// The shorter of two that are as close.
size_t closest_length(size_t length, std::span<const std::u32string> references) {
  const auto closest = std::ranges::min_element(references, {}, [&](const std::u32string& reference) {
    return std::pair(std::max(length, reference.size()) - std::min(length, reference.size()),
                     reference.size());
  });
  return closest == references.end() ? 0 : closest->size();
}

}  // namespace

std::vector<double> bleu_counts(std::string_view output, std::span<const std::string> references,
                                BleuTokens tokens) {
  const auto tokenize = tokens == BleuTokens::standard_13a ? tokenize_13a : tokenize_international;
  Vocabulary vocabulary;
  const std::u32string words = vocabulary.number_words(tokenize(output));
  std::vector<std::u32string> reference_words;
  for (const std::string& reference : references) {
    reference_words.push_back(vocabulary.number_words(tokenize(reference)));
  }
  const std::vector<size_t> matches = Ngrams(words, kOrders).matches(reference_words);

  std::vector<double> counts(kTotals + kOrders);
  counts[kOutputLength] = static_cast<double>(words.size());
  counts[kReferenceLength] = static_cast<double>(closest_length(words.size(), reference_words));
  for (size_t i = 0; i < kOrders; ++i) {
    counts[kMatches + i] = static_cast<double>(matches[i]);
    counts[kTotals + i] = static_cast<double>(count_ngrams(words.size(), i + 1));
  }
  return counts;
}

double bleu_of(std::span<const double> counts) {
  if (counts.empty() || counts[kMatches] == 0 || counts[kTotals + kOrders - 1] == 0) return 0;
  double log_precisions = 0;
  double smoothed = 1;  // orders with no match get half a match, then a quarter, and so on
  for (size_t i = 0; i < kOrders; ++i) {
    double matches = counts[kMatches + i];
    if (matches == 0) matches = smoothed /= 2;
    log_precisions += std::log(100 * matches / counts[kTotals + i]);
  }
  const double brevity_penalty =
      std::exp(std::min(0.0, 1 - counts[kReferenceLength] / counts[kOutputLength]));
  // Rounding takes a perfect score just past 100.
  return std::min(100.0, brevity_penalty * std::exp(log_precisions / kOrders));
}

}  // namespace assay
