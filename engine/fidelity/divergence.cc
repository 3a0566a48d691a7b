#include "engine/fidelity/divergence.h"

#include <algorithm>
#include <cmath>

#include "engine/backend/not_finite.h"

namespace assay {
namespace {

class Distribution {
 public:
  Distribution(const float* logits, size_t width, const cpu::Kernels& kernels)
      : logits_(logits), softmax_(kernels.softmax(logits, width)) {}

  float log_chance(size_t token) const { return logits_[token] - softmax_.max - softmax_.log_sum; }
  Expectation expectation(Token next) const { return {softmax_.likeliest, -log_chance(next)}; }

 private:
  const float* logits_;
  Softmax softmax_;
};

}  // namespace

std::vector<Divergence> diverge(const Window& window, const Dense& reference, const Dense& candidate,
                                const Algebra& algebra) {
  std::vector<Divergence> positions(reference.rows());
  algebra.pool.for_each(positions.size(), [&](size_t row, size_t /*worker*/) {
    const Distribution p(reference[row], reference.columns(), algebra.kernels);
    const Distribution q(candidate[row], candidate.columns(), algebra.kernels);
    double kl = 0;
    for (size_t token = 0; token < reference.columns(); ++token)
      kl += std::exp(p.log_chance(token)) * (p.log_chance(token) - q.log_chance(token));
    if (!std::isfinite(kl)) throw not_finite({});
    const Token next = window[scored_part(window).first + row + 1];
    positions[row] = {next, p.expectation(next), q.expectation(next), std::max(kl, 0.0)};
  });
  return positions;
}

void place_logits(const std::vector<float>& logits, Slice rows, size_t first_token, Dense& whole) {
  for (size_t row = 0; row < rows.count; ++row) {
    const size_t width = logits.size() / rows.count;
    std::copy_n(&logits[row * width], width, whole[rows.first + row] + first_token);
  }
}

}  // namespace assay
