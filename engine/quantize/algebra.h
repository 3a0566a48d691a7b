#pragma once

#include <vector>

#include "engine/cpu/kernels.h"

namespace assay {

// A matrix of floats that starts as zeros, padded as the CPU's kernels want.
class Dense {
 public:
  Dense() = default;
  Dense(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * stride()) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  float* operator[](size_t row) { return &values_[row * stride()]; }
  const float* operator[](size_t row) const { return &values_[row * stride()]; }

  TensorView view() const { return view({0, rows_}, {0, columns_}); }
  TensorView view(Slice rows, Slice columns) const {
    return {reinterpret_cast<const std::byte*>(values_.data() + rows.first * stride() + columns.first),
            Element::f32, rows.count, columns.count, stride()};
  }
  cpu::Rows as_rows() { return {values_.data(), rows_, columns_, stride()}; }

 private:
  size_t stride() const { return round_up(columns_, cpu::kRowPadding) + cpu::kCacheLine / sizeof(float); }

  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<float> values_;
};

// The linear algebra of calibration, on the engine's own kernels. A BLAS would give other bits on other
// numbers of threads, and so other codes.
struct Algebra {
  cpu::Kernels kernels;
  ThreadPool& pool;

  // Each row of the source, staged and padded to that width.
  Dense staged(const MatrixSource& source, const Staging& staging, size_t width) const;

  // A·Bᵀ. A's rows must be floats that follow one another.
  Dense times_transposed(const TensorView& a, const TensorView& b) const;
  // XᵀX.
  Dense gram(const Dense& x) const;
  // The lower triangle L with L·Lᵀ = H, which is positive definite, and a multiple of `kBlock` wide.
  Dense cholesky(const Dense& h) const;

  static constexpr size_t kBlock = kRotationRun;
};

}  // namespace assay
