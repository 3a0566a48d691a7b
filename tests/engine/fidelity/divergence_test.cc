#include "engine/fidelity/divergence.h"

#include <gtest/gtest.h>

#include <cmath>

namespace assay {
namespace {

TEST(Divergence, IsOfTheCandidateFromTheReferenceWhateverTheLogitsOffset) {
  const std::vector<double> p = {0.5, 0.25, 0.25};
  const std::vector<double> q = {0.1, 0.6, 0.3};
  Dense reference(1, 3);
  Dense candidate(1, 3);
  for (size_t token = 0; token < 3; ++token) {
    reference[0][token] = static_cast<float>(std::log(p[token]) + 4);
    candidate[0][token] = static_cast<float>(std::log(q[token]) - 2);
  }
  ThreadPool pool(1);
  const Divergence found =
      diverge({0, 0, 1, 2}, reference, candidate, {cpu::choose_kernels("auto"), pool}).at(0);
  EXPECT_NEAR(found.kl, 0.5 * std::log(5) + 0.25 * std::log(0.25 / 0.6) + 0.25 * std::log(0.25 / 0.3), 1e-6);
  EXPECT_EQ(found.next, 2);
  EXPECT_EQ(found.reference.likeliest, 0);
  EXPECT_EQ(found.candidate.likeliest, 1);
  EXPECT_NEAR(found.candidate.loss, -std::log(0.3), 1e-6);
}

}  // namespace
}  // namespace assay
