#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "engine/backend/tensor.h"
#include "engine/cpu/arena.h"

namespace assay::cpu {

// A quantized matrix in panels, as `PackedMatrix` is, but with a 32-bit word of codes in each output's place:
// four inputs, or in int4 eight, with the first four in the low halves of the bytes. After an int4 panel's
// words come its groups: for each, the outputs' scales in fp16 and then their zero points.
struct PackedCodes {
  Scheme scheme;
  Staging staging;
  size_t outputs = 0;
  size_t inputs = 0;
  size_t panel_bytes = 0;
  std::byte* data = nullptr;
  // For each output, with whole panels.
  std::vector<float> bias;
  std::vector<float> scales;       // not for int4
  std::vector<int32_t> code_sums;  // for int8

  std::byte* panel(size_t index) const { return data + index * panel_bytes; }

  // Where an int4 weight's scale and zero point lie. The width is an argument so that it can be a constant.
  std::pair<std::byte*, std::byte*> group_of(size_t output, size_t input, size_t panel_width) const {
    const size_t index = input >> std::countr_zero(scheme.group);
    std::byte* group = panel(output / panel_width) + (inputs / 2 + index * 3) * panel_width;
    const size_t lane = output % panel_width;
    return {group + 2 * lane, group + 2 * panel_width + lane};
  }
};

PackedCodes pack(const QuantizedMatrix& source, const std::vector<TensorView>& biases, size_t panel_width,
                 Arena& arena, ThreadPool& pool);

}  // namespace assay::cpu
