#include "engine/backend/tensor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "engine/backend/encoded_matrix.h"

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

// It lasts until this thread's next call.
const float* decode_from(const EncodedMatrix& matrix, size_t element) {
  thread_local std::vector<float> row;
  row.resize(matrix.traits().columns);
  matrix.decode(element / row.size(), row.data());
  return &row[element % row.size()];
}

}  // namespace

uint16_t narrow(float value, Element element) {
  if (std::isnan(value)) return 0x7FFF;
  const auto rounded = [](uint32_t bits, int dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  };
  if (element == Element::bf16) return static_cast<uint16_t>(rounded(std::bit_cast<uint32_t>(value), 16));
  // Below 2^-14 it counts steps of 2^-24, which is the last place of a half.
  const float size = std::abs(value);
  const uint32_t magnitude = size < 0x1p-14F ? std::bit_cast<uint32_t>(size + 0.5F) & 0x7FF
                                             : rounded(std::bit_cast<uint32_t>(size), 13) - (112 << 10);
  return static_cast<uint16_t>((std::signbit(value) ? 0x8000 : 0) | std::min<uint32_t>(magnitude, 0x7C00));
}

float widen(uint16_t bits, Element element) {
  return element == Element::bf16 ? std::bit_cast<float>(uint32_t{bits} << 16) : from_f16(bits);
}

TensorView TensorView::transposed() const {
  return {data, element, columns, rows, column_stride, row_stride, encoded, start};
}

TensorView TensorView::slice_rows(size_t first, size_t count) const {
  TensorView slice = *this;
  slice.rows = count;
  if (encoded != nullptr) {
    slice.start += first * row_stride;
  } else {
    slice.data = address(first, 0);
  }
  return slice;
}

float TensorView::at(size_t row, size_t column) const {
  if (encoded != nullptr) return *decode_from(*encoded, start + row * row_stride + column * column_stride);
  const std::byte* from = address(row, column);
  return element == Element::f32 ? load<float>(from) : widen(load<uint16_t>(from), element);
}

void TensorView::read_row(size_t row, float* to) const {
  if (encoded != nullptr && column_stride == 1 && columns <= encoded->traits().columns) {
    std::copy_n(decode_from(*encoded, start + row * row_stride), columns, to);
    return;
  }
  size_t column = 0;
  // The usual case, in blocks that the compiler turns into vectors.
  constexpr size_t kBlock = 32;
  const bool is_usual = encoded == nullptr && element == Element::bf16 && column_stride == 1;
  for (; is_usual && column + kBlock <= columns; column += kBlock) {
    const auto block = load<std::array<uint16_t, kBlock>>(address(row, column));
    for (size_t i = 0; i < kBlock; ++i) to[column + i] = widen(block[i], Element::bf16);
  }
  for (; column < columns; ++column) to[column] = at(row, column);
}

bool have_equal_values(const TensorView& a, const TensorView& b) {
  if (a.rows != b.rows || a.columns != b.columns) return false;
  // A tied checkpoint's two tables are compared at every start, and usually need no widening.
  const auto is_solid = [](const TensorView& view) {
    return view.encoded == nullptr && view.column_stride == 1 && view.row_stride == view.columns;
  };
  if (a.element == b.element && is_solid(a) && is_solid(b))
    return std::memcmp(a.data, b.data, a.bytes()) == 0;
  std::vector<float> first(a.columns);
  std::vector<float> second(a.columns);
  for (size_t row = 0; row < a.rows; ++row) {
    a.read_row(row, first.data());
    b.read_row(row, second.data());
    if (std::memcmp(first.data(), second.data(), a.columns * sizeof(float)) != 0) return false;
  }
  return true;
}

Element MatrixSource::element() const {
  const auto is_like_first = [&](const TensorView& part) { return part.element == parts.front().element; };
  return std::ranges::all_of(parts, is_like_first) ? parts.front().element : Element::f32;
}

size_t MatrixSource::outputs() const {
  size_t total = 0;
  for (const TensorView& part : parts) total += part.rows;
  return total;
}

std::vector<TensorView> MatrixSource::rows() const {
  std::vector<TensorView> each;
  for (const TensorView& part : parts) {
    for (size_t row = 0; row < part.rows; ++row) each.push_back(part.slice_rows(row, 1));
  }
  return each;
}

MatrixSource MatrixSource::with_rows(Slice kept) const {
  MatrixSource matrix{parts};
  for (TensorView& part : matrix.parts)
    part = part.slice_rows(kept.first, std::min(kept.count, part.rows - kept.first));
  return matrix;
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
