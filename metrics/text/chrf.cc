#include "metrics/text/chrf.h"

#include <utility>

#include "base/text.h"
#include "metrics/text/ngrams.h"
#include "metrics/text/symbols.h"

namespace assay {
namespace {

constexpr size_t kOrders = 6;
constexpr double kBetaSquared = 4;  // recall counts for twice as much as precision

// Where each count lies among those of its order.
enum : size_t { kInOutput, kInReference, kMatches, kCountsPerOrder };

std::u32string without_whitespace(std::string_view text) {
  std::u32string characters = code_points(text);
  std::erase_if(characters, is_space);
  return characters;
}

std::vector<double> counts_against(const std::u32string& reference, const Ngrams& output,
                                   size_t output_length) {
  const std::vector<size_t> matches = output.matches(reference);
  std::vector<double> counts(kOrders * kCountsPerOrder);
  // An order that is too long for the reference is not held against the output.
  for (size_t i = 0; i < kOrders && i < reference.size(); ++i) {
    const std::span order = std::span(counts).subspan(i * kCountsPerOrder);
    order[kInOutput] = static_cast<double>(count_ngrams(output_length, i + 1));
    order[kInReference] = static_cast<double>(count_ngrams(reference.size(), i + 1));
    order[kMatches] = static_cast<double>(matches[i]);
  }
  return counts;
}

}  // namespace

std::vector<double> chrf_counts(std::string_view output, std::span<const std::string> references) {
  const std::u32string characters = without_whitespace(output);
  const Ngrams ngrams(characters, kOrders);
  std::vector<double> best(kOrders * kCountsPerOrder);
  double best_score = -1;
  for (const std::string& reference : references) {
    std::vector<double> counts = counts_against(without_whitespace(reference), ngrams, characters.size());
    if (const double score = chrf_of(counts); score > best_score) {
      best_score = score;
      best = std::move(counts);
    }
  }
  return best;
}

double chrf_of(std::span<const double> counts) {
  double precision = 0;
  double recall = 0;
  int orders = 0;
  for (; counts.size() >= kCountsPerOrder; counts = counts.subspan(kCountsPerOrder)) {
    if (counts[kInOutput] == 0 || counts[kInReference] == 0) continue;
    precision += counts[kMatches] / counts[kInOutput];
    recall += counts[kMatches] / counts[kInReference];
    ++orders;
  }
  if (precision == 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * ((1 + kBetaSquared) * precision * recall / (kBetaSquared * precision + recall));
}

}  // namespace assay
