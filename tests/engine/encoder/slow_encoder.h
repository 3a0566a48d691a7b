#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>

#include "engine/formats/checkpoint.h"
#include "engine/tokenizer/tokenizer.h"
#include "tests/support/tiny_encoder.h"

namespace assay::testing {

using Doubles = std::vector<double>;
using DoubleRows = std::vector<Doubles>;

// A tiny encoder as transformers' modules compute it: one text at a time, in plain loops and doubles.
class SlowEncoder {
 public:
  SlowEncoder(TinyEncoder tiny, const std::string& folder);

  // Each takes a text that fits the window.
  DoubleRows states(std::string_view text, size_t layers = TinyEncoder::kLayers);
  Doubles embedding(std::string_view text);
  Doubles sequence_logits(std::string_view text);
  DoubleRows token_logits(std::string_view text);

  const Tokenizer tokenizer;

 private:
  TensorView tensor(const std::string& name);
  DoubleRows linear(const DoubleRows& rows, const std::string& name);
  DoubleRows normalized(DoubleRows rows, const std::string& name);
  DoubleRows embedded(const std::vector<Token>& tokens);
  DoubleRows after_layer(const DoubleRows& rows, size_t index);

  TinyEncoder tiny_;
  Checkpoint checkpoint_;
};

Doubles softmax(Doubles logits);
Doubles of_unit_length(Doubles values);

// Allows for fp32's rounding alone.
::testing::AssertionResult near(std::span<const float> got, const Doubles& expected);

}  // namespace assay::testing
