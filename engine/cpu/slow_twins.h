#pragma once

#include <span>
#include <vector>

#include "engine/cpu/kernels.h"

// What each kernel computes, written for reading: one row at a time, in double precision, with no packing.
// Tests hold the kernels to these; the program does not link them.
namespace assay::cpu::slow {

using Doubles = std::vector<double>;

Doubles multiply(std::span<const float> row, const MatrixSource& matrix);
Doubles multiply(std::span<const float> row, const QuantizedMatrix& matrix,
                 const std::vector<TensorView>& biases);
Doubles attend(const AttentionProblem& problem, size_t row);
Doubles normalize(std::span<const float> row, const NormWeights& norm);
Doubles activate(Activation activation, std::span<const float> gate, std::span<const float> up);
Doubles rotate(std::span<const float> turn, std::span<const float> head);
Doubles log_softmax(const Doubles& logits);

// These two work in floats, since the last bit decides between two codes. The first is all of the staging but
// the coding. The second replaces numbers with what their 8-bit codes stand for.
std::vector<float> stage(const Staging& staging, std::span<const float> row, size_t width);
void round_to_codes(Code code, std::span<float> numbers, float static_scale = 0);

// How likely each token is to be drawn.
Doubles chances(const Draw& draw, std::span<const float> logits);

}  // namespace assay::cpu::slow
