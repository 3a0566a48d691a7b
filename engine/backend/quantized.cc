#include "engine/backend/quantized.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace assay {
namespace {

template <class T>
std::vector<T> columns_of(const std::vector<T>& table, size_t width, Slice columns) {
  std::vector<T> kept;
  for (size_t row = 0; row < table.size(); row += width)
    kept.insert(kept.end(), &table[row + columns.first], &table[row + columns.first] + columns.count);
  return kept;
}

}  // namespace

float QuantizedMatrix::weight(size_t output, size_t input) const {
  const uint8_t code = codes[output * inputs + input];
  if (scheme.code == Code::int8) return static_cast<float>(static_cast<int8_t>(code)) * scales[output];
  if (scheme.code == Code::fp8) return decode_fp8(code) * scales[output];
  const size_t group = output * groups() + input / scheme.group;
  return static_cast<float>(code - zeros[group]) * scales[group];
}

QuantizedMatrix blank_matrix(const Scheme& scheme, size_t outputs, size_t inputs) {
  QuantizedMatrix matrix{scheme, outputs, round_up(inputs, scheme.unit())};
  matrix.codes.resize(outputs * matrix.inputs);
  matrix.scales.resize(outputs * matrix.groups());
  if (scheme.code == Code::int4) matrix.zeros.resize(matrix.scales.size());
  return matrix;
}

QuantizedMatrix Narrowing::produce(ThreadPool& pool) const {
  QuantizedMatrix matrix = make(rows, pool);
  matrix.staging.lead = inputs.first % scheme.unit();
  const Slice kept{inputs.first - matrix.staging.lead, padded_inputs()};
  if (kept.count == matrix.inputs) return matrix;
  if (scheme.code == Code::int4) {
    const Slice groups{kept.first / scheme.group, kept.count / scheme.group};
    matrix.scales = columns_of(matrix.scales, matrix.groups(), groups);
    matrix.zeros = columns_of(matrix.zeros, matrix.groups(), groups);
  }
  matrix.codes = columns_of(matrix.codes, matrix.inputs, kept);
  matrix.staging.factors = columns_of(matrix.staging.factors, matrix.inputs, kept);
  matrix.inputs = kept.count;
  return matrix;
}

uint8_t encode_fp8(float value) {
  const float size = std::min(std::abs(value), largest_of(Code::fp8));
  const auto bits = std::bit_cast<uint32_t>(size);
  // Below 2^-6 the codes count steps of 2^-9, which is the last place of 2^14. Above, they are a float's
  // leading bits with another bias.
  const uint32_t code = size < 0x1p-6F ? std::bit_cast<uint32_t>(size + 0x1p14F) & 0xF
                                       : ((bits + 0x7FFFF + (bits >> 20 & 1)) >> 20) - (120 << 3);
  return static_cast<uint8_t>((std::signbit(value) ? 0x80 : 0) | std::min<uint32_t>(code, 0x7F));
}

float decode_fp8(uint8_t code) {
  return std::bit_cast<float>((code & 0x80U) << 24 | (code & 0x7FU) << 20) * 0x1p120F;
}

}  // namespace assay
