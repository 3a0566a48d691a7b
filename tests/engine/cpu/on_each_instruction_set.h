#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "engine/cpu/slow_twins.h"
#include "tests/engine/cpu/random_inputs.h"

namespace assay::cpu {

constexpr double kEpsilon = 0x1p-24;

inline std::vector<float> floats(const Rows& rows, size_t row) { return {rows[row], rows[row] + rows.width}; }

inline ::testing::AssertionResult near(const float* got, const slow::Doubles& expected, double tolerance) {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::abs(got[i] - expected[i]) <= tolerance) continue;
    return ::testing::AssertionFailure() << "element " << i << " is " << got[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

class OnEachInstructionSet : public ::testing::TestWithParam<Kernels> {
 protected:
  const Kernels& kernels = GetParam();
  testing::RandomInputs random;
  ThreadPool pool{3};
  ThreadPool alone{1};
};

}  // namespace assay::cpu

#define INSTANTIATE_ON_EACH_INSTRUCTION_SET(suite)                               \
  INSTANTIATE_TEST_SUITE_P(Cpu, suite, ::testing::ValuesIn(available_kernels()), \
                           [](const auto& kernels) { return std::string(kernels.param.instruction_set); })
