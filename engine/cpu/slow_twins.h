#pragma once

#include <span>
#include <vector>

#include "engine/cpu/kernels.h"

// What each kernel computes, written for reading: one row at a time, in double precision, with no packing.
// Tests hold the kernels to these; the program does not link them.
namespace assay::cpu::slow {

using Doubles = std::vector<double>;

Doubles multiply(std::span<const float> row, const MatrixSource& matrix);
Doubles attend(const AttentionProblem& problem, size_t row);
Doubles normalize(std::span<const float> row, const NormWeights& norm);
Doubles activate(Activation activation, std::span<const float> gate, std::span<const float> up);
Doubles rotate(std::span<const float> turn, std::span<const float> head);
Doubles log_softmax(const Doubles& logits);

// How likely each token is to be drawn.
Doubles chances(const Draw& draw, std::span<const float> logits);

}  // namespace assay::cpu::slow
