#pragma once

#include "engine/backend/tensor.h"

namespace assay {

// A matrix that is not stored as rows of floats: packed codes, or a sum with an adapter. Its rows are worked
// out as a back end loads them, on any thread, so the host never holds a whole model's.
class EncodedMatrix {
 public:
  struct Traits {
    size_t rows = 0;
    size_t columns = 0;
    Element element = Element::f32;  // holds each of its weights exactly
    bool is_quantized = false;
    std::optional<Scheme> scheme;  // of a product that can take its codes as they are
    bool is_rounded = false;       // `decode` rounds what those codes stand for, and the product would not
    std::optional<InputCoding> input_coding;  // if it is meant to meet quantized inputs
  };

  explicit EncodedMatrix(const Traits& traits) : traits_(traits) {}
  virtual ~EncodedMatrix() = default;

  const Traits& traits() const { return traits_; }
  TensorView view() const {
    return {nullptr, traits_.element, traits_.rows, traits_.columns, traits_.columns, 1, this};
  }

  virtual void decode(size_t row, float* to) const = 0;
  // Fills in that output of a matrix in its scheme, if it has one.
  virtual void copy_codes(size_t /*row*/, size_t /*output*/, QuantizedMatrix& /*to*/) const {}

 private:
  Traits traits_;
};

}  // namespace assay
