#include "engine/cpu/packed_matrix.h"

#include <algorithm>
#include <cstring>

#include "base/thread_pool.h"

namespace assay::cpu {
namespace {

// Where an output's first weight lies, in elements. bf16 interleaves the two halves of a panel, so that one
// load of 32-bit lanes gives both vectors: one by a shift and the other by a mask.
size_t offset_of(const PackedMatrix& matrix, size_t output) {
  const size_t half = matrix.panel_width / 2;
  const size_t lane = output % matrix.panel_width;
  const size_t place = matrix.element == Element::bf16 ? lane % half * 2 + lane / half : lane;
  return (output - lane) * matrix.padded_inputs() + place;
}

template <size_t kSize>
void copy_strided(const TensorView& from, size_t first, size_t count, std::byte* to,
                  const PackedMatrix& matrix) {
  const std::byte* start = from.address(0, first);
  const size_t from_stride = from.column_stride;
  const size_t to_stride = matrix.panel_width;
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_stride * kSize, start + i * from_stride * kSize, kSize);
}

void narrow_strided(const TensorView& from, size_t first, size_t count, std::byte* to,
                    const PackedMatrix& matrix) {
  for (size_t i = 0; i < count; ++i)
    reinterpret_cast<uint16_t*>(to)[i * matrix.panel_width] = narrow(from.at(0, first + i), matrix.element);
}

}  // namespace

TensorView PackedMatrix::row(size_t output) const {
  return {data + offset_of(*this, output) * size_of(element), element, inputs, 1, panel_width};
}

PackedMatrix pack(const MatrixSource& source, size_t panel_width, Arena& arena, ThreadPool& pool,
                  Element precision) {
  const Element element = precision == Element::f32 ? source.element() : precision;
  const size_t padded_outputs = round_up(source.outputs(), panel_width);
  const size_t size = size_of(element);
  const size_t output_bytes = round_up(source.inputs(), kChunk) * size;
  PackedMatrix matrix{{.data = arena.allocate<std::byte>(padded_outputs * output_bytes),
                       .outputs = source.outputs(),
                       .inputs = source.inputs(),
                       .panel_width = panel_width,
                       .panel_bytes = panel_width * output_bytes,
                       .bias = widen(source.biases, padded_outputs)},
                      element,
                      precision};

  if (precision != Element::f32) {
    for (float& bias : matrix.bias) bias = widen(narrow(bias, precision), precision);
  }

  std::vector<TensorView> rows = source.rows();
  const auto copy_whole = size == 2 ? copy_strided<2> : copy_strided<4>;
  pool.for_each(matrix.panels(), [&](size_t panel, size_t /*worker*/) {
    constexpr size_t kBlock = 96;  // inputs at a time: few enough for what is written to stay in L1
    const size_t end = std::min(rows.size(), (panel + 1) * panel_width);
    std::vector<float> floats;
    for (size_t output = panel * panel_width; output < end; ++output) {
      if (rows[output].encoded == nullptr && rows[output].element == element) continue;
      floats.resize(panel_width * matrix.inputs);
      const std::span row(&floats[output % panel_width * matrix.inputs], matrix.inputs);
      rows[output].read_row(0, row.data());
      rows[output] = view_of(row, row.size());
    }
    for (size_t input = 0; input < matrix.inputs; input += kBlock) {
      for (size_t output = panel * panel_width; output < end; ++output) {
        const auto copy = rows[output].element == element ? copy_whole : narrow_strided;
        copy(rows[output], input, std::min(kBlock, matrix.inputs - input),
             matrix.data + (offset_of(matrix, output) + input * panel_width) * size, matrix);
      }
    }
  });
  return matrix;
}

}  // namespace assay::cpu
