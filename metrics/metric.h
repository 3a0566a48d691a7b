#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace assay {

// How items' observations become one figure.
enum class Aggregation {
  proportion,           // the mean of scores that are 0 or 1
  mean,                 // the mean of any other scores
  ratio,                // sum / total weight
  perplexity,           // exp(-mean), of one log-likelihood per item
  weighted_perplexity,  // exp(-sum / total weight)
  bits_per_unit,        // log2 of that
  bleu,                 // of the summed counts
  chrf,
};

constexpr bool is_mean(Aggregation aggregation) {
  return aggregation == Aggregation::proportion || aggregation == Aggregation::mean;
}

constexpr bool is_of_counts(Aggregation aggregation) {
  return aggregation == Aggregation::bleu || aggregation == Aggregation::chrf;
}

constexpr bool is_loss(Aggregation aggregation) {
  return aggregation == Aggregation::perplexity || aggregation == Aggregation::weighted_perplexity ||
         aggregation == Aggregation::bits_per_unit;
}

struct Interval {
  double low = 0;
  double high = 0;
};

struct Metric {
  std::string name;
  Aggregation aggregation = Aggregation::mean;
  Interval range = {0, 1};  // of any but a loss; its top may be infinite
  bool lower_is_better = is_loss(aggregation);
  std::string scorer;  // names how it is scored, so that unlike metrics of one name are not compared
  std::optional<double> neutral;  // a bias score is best here, in the middle of its range

  bool is_bounded() const {
    return !is_loss(aggregation) && range.high < std::numeric_limits<double>::infinity();
  }
  const char* direction() const { return neutral ? "neutral" : lower_is_better ? "lower" : "higher"; }
  // A bias score gets better by falling if it is above its neutral value, and by rising if below.
  bool gains_by_falling(double baseline, double candidate) const {
    return neutral ? baseline + candidate > 2 * *neutral : lower_is_better;
  }
};

// What one item contributes to one metric: a score, a sum and the number of things that it covers, or counts
// of n-grams.
struct Observation {
  double value = 0;
  double weight = 1;
  std::vector<double> counts;
};

// With too few items, the uncertainty is not defined. With none, the value is NaN.
struct Estimate {
  double value = 0;
  std::optional<double> standard_error;
  std::optional<Interval> ci95;
};

}  // namespace assay
