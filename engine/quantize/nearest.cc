#include "engine/quantize/nearest.h"

#include <algorithm>
#include <array>

#include "engine/cpu/kernels.h"

namespace assay {
namespace {

constexpr float kLargestInt4 = 15;
// Groups are worked through in blocks of a constant size, which the compiler turns into vectors.
constexpr size_t kBlock = 32;

// With ties to even. NaN gives the least.
int32_t nearest_between(float value, float least, float most) {
  constexpr float kRounder = 0x1.8p23F;
  const float rounded = value + kRounder - kRounder;
  const float above = rounded > least ? rounded : least;
  return static_cast<int32_t>(above < most ? above : most);
}

float inverse_of(float scale) { return scale > 0 ? 1 / scale : 0; }

// It always takes in 0, which must have a code. It is NaN if any weight is not finite.
std::pair<float, float> range_of(const float* weights, size_t count) {
  std::array<float, 4> low{};
  std::array<float, 4> high{};
  std::array<float, 4> poison{};
  for (size_t first = 0; first < count; first += low.size()) {
    for (size_t i = 0; i < low.size(); ++i) {
      low[i] = std::min(low[i], weights[first + i]);
      high[i] = std::max(high[i], weights[first + i]);
      poison[i] += 0 * weights[first + i];
    }
  }
  return {std::ranges::min(low), std::ranges::max(high) + poison[0] + poison[1] + poison[2] + poison[3]};
}

}  // namespace

Staging for_weights(Staging staging) {
  for (float& factor : staging.factors) factor = 1 / factor;
  return staging;
}

void round_group(const float* weights, float share, size_t output, size_t group, QuantizedMatrix& matrix) {
  const size_t size = matrix.scheme.group;
  const auto [low, high] = range_of(weights, size);
  const float scale = widen(narrow(share * (high - low) / kLargestInt4, Element::f16), Element::f16);
  const float inverse = inverse_of(scale);
  const int32_t zero = nearest_between(-share * low * inverse, 0, kLargestInt4);
  const size_t index = output * matrix.groups() + group;
  matrix.scales[index] = scale;
  matrix.zeros[index] = static_cast<uint8_t>(zero);
  for (size_t first = 0; first < size; first += kBlock) {
    std::array<uint8_t, kBlock> codes{};
    for (size_t i = 0; i < kBlock; ++i)
      codes[i] = static_cast<uint8_t>(
          nearest_between(weights[first + i] * inverse + static_cast<float>(zero), 0, kLargestInt4));
    std::ranges::copy(codes, &matrix.codes[index * size + first]);
  }
}

uint8_t nearest_code(const QuantizedMatrix& matrix, size_t output, size_t input, float weight) {
  const Code code = matrix.scheme.code;
  const size_t index = code == Code::int4 ? output * matrix.groups() + input / matrix.scheme.group : output;
  const float steps = weight * inverse_of(matrix.scales[index]);
  if (code == Code::fp8) return encode_fp8(steps);
  if (code == Code::int8)
    return static_cast<uint8_t>(nearest_between(steps, -largest_of(code), largest_of(code)));
  return static_cast<uint8_t>(
      nearest_between(steps + static_cast<float>(matrix.zeros[index]), 0, kLargestInt4));
}

QuantizedMatrix round_to_nearest(const MatrixSource& source, const Scheme& scheme, const Staging& staging,
                                 ThreadPool& pool) {
  QuantizedMatrix matrix = blank_matrix(scheme, source.outputs(), source.inputs());
  matrix.staging = staging;
  const Staging of_weights = for_weights(staging);
  const cpu::Kernels kernels = cpu::choose_kernels("auto");
  const std::vector<TensorView> rows = source.rows();
  constexpr size_t kRowsPerTask = 32;
  pool.for_each(divide_up(rows.size(), kRowsPerTask), [&](size_t task, size_t /*worker*/) {
    std::vector<float> row(source.inputs());
    std::vector<float> staged(matrix.inputs);
    for (size_t output = task * kRowsPerTask; output < std::min(rows.size(), (task + 1) * kRowsPerTask);
         ++output) {
      rows[output].read_row(0, row.data());
      kernels.stage(of_weights, row, staged);
      if (scheme.code != Code::int4) {
        matrix.scales[output] =
            kernels.encode(scheme.code, staged.data(), staged.size(), &matrix.codes[output * matrix.inputs]);
        continue;
      }
      for (size_t group = 0; group < matrix.groups(); ++group)
        round_group(&staged[group * scheme.group], 1, output, group, matrix);
    }
  });
  return matrix;
}

Narrowing nearest_narrowing(const MatrixSource& source, const Scheme& scheme, const Staging& staging) {
  const auto make = [parts = source.parts, scheme, staging](Slice rows, ThreadPool& pool) {
    return round_to_nearest(MatrixSource{parts}.with_rows(rows), scheme, staging, pool);
  };
  return {scheme, make, {0, source.outputs()}, {0, source.inputs()}};
}

}  // namespace assay
