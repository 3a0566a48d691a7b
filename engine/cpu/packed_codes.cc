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

void pack_output(const QuantizedMatrix& source, size_t output, size_t panel_width, PackedCodes& matrix) {
  const uint8_t* codes = &source.codes[output * source.inputs];
  uint32_t* words = reinterpret_cast<uint32_t*>(matrix.panel(output / panel_width)) + output % panel_width;
  if (source.scheme.code != Code::int4) {
    const uint32_t offsets = source.scheme.code == Code::int8 ? 0x01010101U * PackedCodes::kInt8Offset : 0;
    for (size_t i = 0; i < source.inputs / 4; ++i) words[i * panel_width] = word_at(codes + 4 * i) ^ offsets;
    matrix.scales[output] = source.scales[output];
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
  PackedCodes matrix{{.data = arena.allocate<std::byte>(panels * panel_bytes),
                      .outputs = source.outputs,
                      .inputs = source.inputs,
                      .panel_width = panel_width,
                      .panel_bytes = panel_bytes,
                      .bias = widen(biases, padded)},
                     source.scheme,
                     source.staging,
                     std::vector<float>(source.scheme.code == Code::int4 ? 0 : padded)};
  pool.for_each(panels, [&](size_t panel, size_t /*worker*/) {
    for (size_t output = panel * panel_width; output < std::min(source.outputs, (panel + 1) * panel_width);
         ++output)
      pack_output(source, output, panel_width, matrix);
  });
  return matrix;
}

}  // namespace assay::cpu
