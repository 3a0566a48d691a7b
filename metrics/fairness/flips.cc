#include "metrics/fairness/flips.h"

#include <algorithm>

namespace assay {
namespace {

double unequal_pairs(std::span<const int> first, std::span<const int> second) {
  double pairs = 0;
  for (const int decision : first)
    pairs += static_cast<double>(std::ssize(second) - std::ranges::count(second, decision));
  return pairs;
}

double noise_in(std::span<const int> samples) {
  const auto count = static_cast<double>(samples.size());
  return count < 2 ? 0 : unequal_pairs(samples, samples) / (count * (count - 1));
}

}  // namespace

double excess_flips(std::span<const int> first, std::span<const int> second) {
  return unequal_pairs(first, second) / static_cast<double>(first.size() * second.size()) -
         (noise_in(first) + noise_in(second)) / 2;
}

}  // namespace assay
