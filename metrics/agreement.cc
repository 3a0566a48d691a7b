#include "metrics/agreement.h"

#include <cmath>
#include <numeric>

#include "metrics/bootstrap.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

constexpr size_t kResamples = 1000;
constexpr size_t kLeastItemsToResample = 10;

double cost_of(size_t a, size_t b, Weighting weighting) {
  const double distance = std::abs(static_cast<double>(a) - static_cast<double>(b));
  if (weighting == Weighting::none) return a == b ? 0 : 1;
  return weighting == Weighting::linear ? distance : distance * distance;
}

// For each pair: which level each of the two gave, and then what that cost.
Terms terms_of(std::span<const RatingPair> pairs, size_t levels, Weighting weighting) {
  Terms terms;
  for (size_t row = 0; const auto& [first, second] : pairs) {
    std::vector<double> own(2 * levels + 1);
    own[first] = own[levels + second] = 1;
    own.back() = cost_of(first, second, weighting);
    terms.add(row++, own);
  }
  return terms;
}

double kappa_of(std::span<const double> sum, Weighting weighting) {
  const size_t levels = sum.size() / 2;
  double items = 0;
  double by_chance = 0;
  for (size_t a = 0; a < levels; ++a) {
    items += sum[a];
    for (size_t b = 0; b < levels; ++b) by_chance += sum[a] * sum[levels + b] * cost_of(a, b, weighting);
  }
  return by_chance == 0 ? NAN : 1 - sum.back() * items / by_chance;
}

}  // namespace

double cohen_kappa(std::span<const RatingPair> pairs, size_t levels, Weighting weighting) {
  return kappa_of(terms_of(pairs, levels, weighting).sum(), weighting);
}

std::optional<Interval> kappa_interval(std::span<const RatingPair> pairs, size_t levels,
                                       Weighting weighting) {
  if (pairs.size() < kLeastItemsToResample) return std::nullopt;
  std::vector<double> kappas = terms_of(pairs, levels, weighting).bootstrap(kResamples, [&](auto sum) {
    return kappa_of(sum, weighting);
  });
  std::erase_if(kappas, [](double kappa) { return std::isnan(kappa); });
  if (kappas.empty()) return std::nullopt;
  return Interval{percentile(kappas, 2.5), percentile(kappas, 97.5)};
}

double fleiss_kappa(std::span<const std::vector<size_t>> items, size_t levels) {
  const auto count = static_cast<double>(items.size());
  std::vector<double> shares(levels);
  double observed = 0;
  for (const std::vector<size_t>& ratings : items) {
    const auto raters = static_cast<double>(ratings.size());
    std::vector<double> votes(levels);
    for (const size_t level : ratings) ++votes[level];
    for (size_t level = 0; level < levels; ++level) {
      observed += votes[level] * (votes[level] - 1) / (raters * (raters - 1));
      shares[level] += votes[level] / raters;
    }
  }
  const double by_chance =
      std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0) / (count * count);
  return by_chance < 1 ? (observed / count - by_chance) / (1 - by_chance) : NAN;
}

}  // namespace assay
