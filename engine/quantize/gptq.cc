// With E the weights' errors and XᵀX = L·Lᵀ, the products' squared error is |E·L|². Column j of E·L takes in
// only the inputs from j on. So, going from the last input to the first, each code is chosen to bring its own
// column nearest to zero. That equals GPTQ's updates (Chee et al., 2023), and needs no inverse.
#include "engine/quantize/gptq.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/quantize/nearest.h"

namespace assay {
namespace {

constexpr size_t kBlock = Algebra::kBlock;

// The largest inputs come last, and so are coded first, while most others can still make up for them.
std::vector<size_t> by_size(const Dense& gram) {
  std::vector<size_t> order(gram.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t input) { return gram[input][input]; });
  return order;
}

Dense damped(const Dense& gram, const std::vector<size_t>& order) {
  // The paper's hundredth of the mean diagonal, which keeps the codes from fitting the text's accidents.
  double damping = 1e-20;
  for (const size_t input : order) damping += 0.01 * gram[input][input] / static_cast<double>(order.size());
  Dense h(order.size(), order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    for (size_t j = 0; j < order.size(); ++j) h[i][j] = gram[order[i]][order[j]];
    h[i][i] += static_cast<float>(damping);
  }
  return h;
}

}  // namespace

void refine_by_gptq(const Dense& weights, const Dense& gram, const Algebra& algebra,
                    QuantizedMatrix& matrix) {
  const std::vector<size_t> order = by_size(gram);
  const Dense l = algebra.cholesky(damped(gram, order));
  Dense errors(matrix.outputs, matrix.inputs);
  for (size_t end = matrix.inputs; end > 0; end -= kBlock) {
    const size_t first = end - kBlock;
    const Slice coded{end, matrix.inputs - end};
    const Dense inherited = algebra.times_transposed(errors.view({0, matrix.outputs}, coded),
                                                     l.view(coded, {first, kBlock}).transposed());
    algebra.pool.for_each(matrix.outputs, [&](size_t output, size_t /*worker*/) {
      std::array<float, kBlock> owed{};
      std::copy_n(inherited[output], kBlock, owed.begin());
      for (size_t j = end; j-- > first;) {
        const size_t input = order[j];
        const float weight = weights[output][input];
        matrix.codes[output * matrix.inputs + input] =
            nearest_code(matrix, output, input, weight + owed[j - first] / l[j][j]);
        const float error = errors[output][j] = weight - matrix.weight(output, input);
        const float* shares = l[j] + first;
        for (size_t i = 0; i < kBlock; ++i) owed[i] += error * shares[i];
      }
    });
  }
}

}  // namespace assay
