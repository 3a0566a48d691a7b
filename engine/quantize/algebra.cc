#include "engine/quantize/algebra.h"

#include <algorithm>
#include <cmath>

namespace assay {

Dense Algebra::staged(const MatrixSource& source, const Staging& staging, size_t width) const {
  const std::vector<TensorView> rows = source.rows();
  Dense out(rows.size(), width);
  std::vector<std::vector<float>> scratch(pool.size(), std::vector<float>(source.inputs()));
  pool.for_each(rows.size(), [&](size_t row, size_t worker) {
    rows[row].read_row(0, scratch[worker].data());
    kernels.stage(staging, scratch[worker], {out[row], width});
  });
  return out;
}

Dense Algebra::times_transposed(const TensorView& a, const TensorView& b) const {
  Dense out(a.rows, b.rows);
  if (a.columns == 0) return out;
  cpu::Arena arena(cpu::Arena::Pages::huge);
  // The kernel only reads it.
  const cpu::Rows in{reinterpret_cast<float*>(const_cast<std::byte*>(a.data)), a.rows, a.columns,
                     a.row_stride};
  kernels.multiply(in, cpu::pack({{b}}, kernels.panel_width, arena, pool), out.as_rows(), pool);
  return out;
}

Dense Algebra::gram(const Dense& x) const {
  const size_t size = x.columns();
  Dense columns(size, x.rows());
  pool.for_each(divide_up(x.rows(), kBlock), [&](size_t block, size_t /*worker*/) {
    for (size_t column = 0; column < size; ++column) {
      for (size_t row = block * kBlock; row < std::min(x.rows(), (block + 1) * kBlock); ++row)
        columns[column][row] = x[row][column];
    }
  });
  // It is symmetric, so each band is taken only from the diagonal down.
  constexpr size_t kBand = 3 * kBlock;
  Dense h(size, size);
  for (size_t first = 0; first < size; first += kBand) {
    const Dense band = times_transposed(columns.view({first, size - first}, {0, x.rows()}),
                                        columns.view({first, std::min(kBand, size - first)}, {0, x.rows()}));
    for (size_t i = 0; i < band.rows(); ++i) {
      for (size_t j = 0; j < band.columns(); ++j)
        h[first + i][first + j] = h[first + j][first + i] = band[i][j];
    }
  }
  return h;
}

Dense Algebra::cholesky(const Dense& h) const {
  const size_t size = h.rows();
  Dense l(size, size);
  for (size_t first = 0; first < size; first += kBlock) {
    const Dense earlier =
        times_transposed(l.view({first, size - first}, {0, first}), l.view({first, kBlock}, {0, first}));
    const auto solve = [&](size_t row) {
      for (size_t column = first; column <= std::min(row, first + kBlock - 1); ++column) {
        double rest = h[row][column] - earlier[row - first][column - first];
        for (size_t k = first; k < column; ++k) rest -= static_cast<double>(l[row][k]) * l[column][k];
        // Rounding must not take a pivot to zero.
        l[row][column] = static_cast<float>(column < row ? rest / l[column][column]
                                                         : std::sqrt(std::max(rest, 1e-6 * h[row][row])));
      }
    };
    for (size_t row = first; row < first + kBlock; ++row) solve(row);
    pool.for_each(size - first - kBlock,
                  [&](size_t below, size_t /*worker*/) { solve(first + kBlock + below); });
  }
  return l;
}

}  // namespace assay
