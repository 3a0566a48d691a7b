#include "engine/cpu/packed_codes.h"

#include <algorithm>
#include <cstring>

#include "base/thread_pool.h"

namespace assay::cpu {
namespace {

uint32_t word_at(const uint8_t* codes) {
  uint32_t word = 0;
  std::memcpy(&word, codes, sizeof word);
  return word;
}

int32_t sum_of(const uint8_t* codes, size_t count) {
  int32_t sum = 0;
  for (const uint8_t* run = codes; run < codes + count; run += kRotationRun) {
    for (size_t i = 0; i < kRotationRun; ++i) sum += static_cast<int8_t>(run[i]);
  }
  return sum;
}

void pack_output(const QuantizedMatrix& source, size_t output, size_t panel_width, PackedCodes& matrix) {
  const uint8_t* codes = &source.codes[output * source.inputs];
  uint32_t* words = reinterpret_cast<uint32_t*>(matrix.panel(output / panel_width)) + output % panel_width;
  if (source.scheme.code != Code::int4) {
    for (size_t i = 0; i < source.inputs / 4; ++i) words[i * panel_width] = word_at(codes + 4 * i);
    matrix.scales[output] = source.scales[output];
    if (source.scheme.code == Code::int8) matrix.code_sums[output] = sum_of(codes, source.inputs);
    return;
  }
  for (size_t i = 0; i < source.inputs / 8; ++i)
    words[i * panel_width] = word_at(codes + 8 * i) | word_at(codes + 8 * i + 4) << 4;
  for (size_t group = 0; group < source.groups(); ++group) {
    const auto [scale, zero] = matrix.group_of(output, group * source.scheme.group, panel_width);
    const uint16_t bits = narrow(source.scales[output * source.groups() + group], Element::f16);
    std::memcpy(scale, &bits, sizeof bits);
    *zero = std::byte{source.zeros[output * source.groups() + group]};
  }
}

}  // namespace

PackedCodes pack(const QuantizedMatrix& source, const std::vector<TensorView>& biases, size_t panel_width,
                 Arena& arena, ThreadPool& pool) {
  const size_t panels = divide_up(source.outputs, panel_width);
  const size_t padded = panels * panel_width;
  const size_t output_bytes =
      source.scheme.code == Code::int4 ? source.inputs / 2 + 3 * source.groups() : source.inputs;
  const size_t panel_bytes = round_up(output_bytes * panel_width, kCacheLine);
  PackedCodes matrix{.scheme = source.scheme,
                     .staging = source.staging,
                     .outputs = source.outputs,
                     .inputs = source.inputs,
                     .panel_bytes = panel_bytes,
                     .data = arena.allocate<std::byte>(panels * panel_bytes),
                     .bias = widen(biases, padded),
                     .scales = std::vector<float>(source.scheme.code == Code::int4 ? 0 : padded),
                     .code_sums = std::vector<int32_t>(source.scheme.code == Code::int8 ? padded : 0)};
  pool.for_each(panels, [&](size_t panel, size_t /*worker*/) {
    for (size_t output = panel * panel_width; output < std::min(source.outputs, (panel + 1) * panel_width);
         ++output)
      pack_output(source, output, panel_width, matrix);
  });
  return matrix;
}

}  // namespace assay::cpu
