#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/backend/quantized.h"

namespace assay {

class EncodedMatrix;

enum class Element { f32, bf16, f16 };

constexpr size_t size_of(Element element) { return element == Element::f32 ? 4 : 2; }

// As --precision spells it.
constexpr const char* name_of(Element element) {
  return element == Element::f32 ? "fp32" : element == Element::bf16 ? "bf16" : "fp16";
}

// The bits of the nearest bf16 or fp16, with ties to even; and back.
uint16_t narrow(float value, Element element);
float widen(uint16_t bits, Element element);

// A matrix in host memory that something else owns, usually a mapped checkpoint. A vector is one column.
// Transposing and slicing copy nothing, so fused, transposed and sharded weights are all just views.
struct TensorView {
  const std::byte* data = nullptr;  // need not be aligned
  Element element = Element::f32;
  size_t rows = 0;
  size_t columns = 1;
  size_t row_stride = 1;  // in elements
  size_t column_stride = 1;
  // In place of `data`: the view then starts at this element of that matrix, counted row by row.
  const EncodedMatrix* encoded = nullptr;
  size_t start = 0;

  TensorView transposed() const;
  TensorView slice_rows(size_t first, size_t count) const;

  // Not for an encoded one.
  const std::byte* address(size_t row, size_t column) const {
    return data + (row * row_stride + column * column_stride) * size_of(element);
  }
  size_t bytes() const { return rows * columns * size_of(element); }
  float at(size_t row, size_t column = 0) const;  // decodes a whole row of an encoded one
  void read_row(size_t row, float* to) const;
};

// Whether the two hold the same numbers.
bool have_equal_values(const TensorView& a, const TensorView& b);

// Rows of floats that follow one another.
inline TensorView view_of(std::span<const float> values, size_t columns) {
  return {reinterpret_cast<const std::byte*>(values.data()), Element::f32, values.size() / columns, columns,
          columns};
}

// The weights W[N,K] and bias of y = x·Wᵀ + b. Several parts are stacked by rows into one product.
struct MatrixSource {
  std::vector<TensorView> parts;       // of one K
  std::vector<TensorView> biases;      // one per part, or none
  std::optional<Narrowing> narrowing;  // if there is one, its codes take the place of the parts
  // What inputs are rounded to first, where the product itself does not code them.
  std::optional<InputCoding> input_coding;

  size_t outputs() const;
  std::vector<TensorView> rows() const;      // one for each output
  MatrixSource with_rows(Slice kept) const;  // the weights alone, of each part as far as it has those rows
  size_t inputs() const { return parts.front().columns; }
  Element element() const;  // that holds all the parts
  // As it is stored, or as its packed codes with their scales.
  size_t bytes() const;
};

struct NormSource {
  TensorView scale;
  std::optional<TensorView> bias;
};

// The vectors one after another as floats, followed by zeros up to `length`.
std::vector<float> widen(const std::vector<TensorView>& vectors, size_t length);

}  // namespace assay
