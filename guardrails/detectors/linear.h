// The classifier that `guard fit` trains.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "guardrails/detectors/embedding.h"

namespace assay::guard {

struct Feature {
  uint32_t index;
  float value;

  bool operator==(const Feature&) const = default;
};

// Those that are not 0, in rising order.
using Features = std::vector<Feature>;

// Two embeddings of unit length, end to end: a hashed bag of the window's words, and then the encoder's. The
// encoder knows what a text is about, but loses the small words that make it an order.
Features features_of(const ReadWindow& embedded);

// Logistic, over those.
struct LinearClassifier {
  std::string model;
  std::string weights_digest;  // the encoder's
  std::vector<float> weights;
  double bias = 0;
  double threshold = 0.5;

  double chance(const Features& features) const;
};

Value::Map to_value(const LinearClassifier& classifier);
LinearClassifier read_linear_classifier(const Field& file);
std::string weights_digest_of(const Encoder& encoder);

}  // namespace assay::guard
