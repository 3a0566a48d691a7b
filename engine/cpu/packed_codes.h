#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "engine/backend/tensor.h"
#include "engine/cpu/arena.h"
#include "engine/cpu/panels.h"

namespace assay::cpu {

// A 32-bit word of codes in each output's place: four inputs, or in int4 eight, with the first four in the
// low halves of the bytes. After an int4 panel's words come its groups: for each, the outputs' scales in fp16
// and then their zero points.
struct PackedCodes : Panels {
  static constexpr int32_t kInt8Offset = 128;  // added to each code, which makes it unsigned

  Scheme scheme;
  Staging staging;
  std::vector<float> scales;  // for whole panels; not for int4

  // Where an int4 weight's scale and zero point lie. The width is an argument so that it can be a constant.
  std::pair<std::byte*, std::byte*> group_of(size_t output, size_t input, size_t width) const {
    const size_t index = input >> std::countr_zero(scheme.group);
    std::byte* group = panel(output / width) + (inputs / 2 + index * 3) * width;
    const size_t lane = output % width;
    return {group + 2 * lane, group + 2 * width + lane};
  }
};

PackedCodes pack(const QuantizedMatrix& source, const std::vector<TensorView>& biases, size_t panel_width,
                 Arena& arena, ThreadPool& pool);

}  // namespace assay::cpu
