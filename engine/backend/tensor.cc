#include "engine/backend/tensor.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace assay {
namespace {

template <class T>
T load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

float from_f16(uint32_t bits) {
  const uint32_t sign = (bits & 0x8000) << 16;
  const uint32_t magnitude = (bits & 0x7FFF) << 13;
  const bool finite = (bits & 0x7C00) != 0x7C00;
  // The bits now sit where a float has them; the factor mends the exponent's bias, for subnormals too.
  return finite ? std::bit_cast<float>(sign | magnitude) * 0x1p112F
                : std::bit_cast<float>(sign | magnitude | 0x7F800000);
}

}  // namespace

float TensorView::at(size_t row, size_t column) const {
  if (element == Element::f32) return load<float>(address(row, column));
  const uint32_t bits = load<uint16_t>(address(row, column));
  return element == Element::bf16 ? std::bit_cast<float>(bits << 16) : from_f16(bits);
}

size_t MatrixSource::outputs() const {
  size_t total = 0;
  for (const TensorView& part : parts) total += part.rows;
  return total;
}

size_t MatrixSource::bytes() const {
  if (!narrowing) return outputs() * inputs() * size_of(element());
  const size_t codes = narrowing->padded_inputs();
  if (narrowing->scheme.code != Code::int4) return outputs() * (codes + sizeof(float));
  return outputs() * (codes / 2 + codes / narrowing->scheme.group * (size_of(Element::f16) + 1));
}

std::vector<float> widen(const std::vector<TensorView>& vectors, size_t length) {
  std::vector<float> floats;
  for (const TensorView& vector : vectors) {
    for (size_t i = 0; i < vector.rows; ++i) floats.push_back(vector.at(i));
  }
  floats.resize(length);
  return floats;
}

}  // namespace assay
