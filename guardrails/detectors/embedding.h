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

// The forms of a text that a model is to read: as it is written, and with any disguise taken off.
struct Reading {
  std::string_view text;
  const View* view;  // null for the original
};

std::vector<Reading> readings_of(const Subject& subject);

struct ReadWindow {
  TextSpan span;          // of the original
  std::string_view text;  // as it was read; the subject holds it
  std::vector<float> values;
};

// Each window of each reading.
std::vector<ReadWindow> read_with(const Subject& subject, Encoder& encoder,
                                  std::vector<EncodedText> (Encoder::*read)(TextViews));

}  // namespace assay::guard
