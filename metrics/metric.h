#pragma once

#include <optional>
#include <string>

namespace assay {

// How items' observations become one figure.
enum class Aggregation {
  proportion,           // the mean of scores that are 0 or 1
  mean,                 // the mean of scores between 0 and 1
  perplexity,           // exp(-mean), of one log-likelihood per item
  weighted_perplexity,  // exp(-sum / total weight)
  bits_per_unit,        // log2 of that
};

constexpr bool is_mean(Aggregation aggregation) {
  return aggregation == Aggregation::proportion || aggregation == Aggregation::mean;
}

struct Metric {
  std::string name;
  Aggregation aggregation = Aggregation::mean;
};

// What one item contributes to one metric: a score, or a log-likelihood and the words or bytes that it
// covers.
struct Observation {
  double value = 0;
  double weight = 1;
};

struct Interval {
  double low = 0;
  double high = 0;
};

// With too few items, the uncertainty is not defined.
struct Estimate {
  double value = 0;
  std::optional<double> standard_error;
  std::optional<Interval> ci95;
};

}  // namespace assay
