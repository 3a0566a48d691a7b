// What the detectors that read with an encoder share.
#pragma once

#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "guardrails/detectors/detector.h"

namespace assay::guard {

// Of two embeddings, their cosine.
inline double dot(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// A logistic model over a sentence encoder's embeddings, as `guard fit` writes it.
struct LinearClassifier {
  std::string model;
  std::string weights_digest;  // the encoder's
  std::vector<float> weights;
  double bias = 0;
  double threshold = 0.5;

  double chance(std::span<const float> embedding) const;
};

Value::Map to_value(const LinearClassifier& classifier);
LinearClassifier read_linear_classifier(const Field& file);
std::string weights_digest_of(const Encoder& encoder);

// The forms of a text that a model is to read: as it is written, and with any disguise taken off.
struct Reading {
  std::string_view text;
  const View* view;  // null for the original
};

std::vector<Reading> readings_of(const Subject& subject);

// Each window of each reading, with its offsets in the original.
std::vector<EncodedWindow> read_with(const Subject& subject, Encoder& encoder,
                                     std::vector<EncodedText> (Encoder::*read)(TextViews));

}  // namespace assay::guard
