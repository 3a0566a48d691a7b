#include "tests/engine/cuda/emulated_gpu.h"

namespace assay::testing {
namespace {

class CudaSelfCheck : public OnEmulatedGpus {
 protected:
  static std::vector<std::string> failures(const CodedPart& coded = {}) {
    std::vector<std::string> operations;
    for (const OperationCheck& check : check_gpu(0, Element::bf16, sample_architectures().front(), coded)) {
      if (!check.passed()) operations.push_back(check.operation);
    }
    return operations;
  }
};

TEST_F(CudaSelfCheck, FailsWithoutAnyOneBarrier) {
  ASSERT_TRUE(failures().empty());
  const std::set<std::string> barriers = tally.barriers;
  ASSERT_GE(barriers.size(), 3);
  for (const std::string& barrier : barriers) {
    settings.skipped_barrier = barrier;
    EXPECT_FALSE(failures().empty()) << barrier;
  }
}

TEST_F(CudaSelfCheck, FailsWithoutAnyOneBarrierOfAQuantizedProduct) {
  for (const Scheme scheme : {Scheme{Code::int8}, Scheme{Code::int4, 32}}) {
    settings.skipped_barrier.clear();
    tally.barriers.clear();
    ASSERT_TRUE(failures({scheme}).empty());
    const std::set<std::string> barriers = tally.barriers;
    ASSERT_FALSE(barriers.empty());
    for (const std::string& barrier : barriers) {
      settings.skipped_barrier = barrier;
      EXPECT_FALSE(failures({scheme}).empty()) << barrier;
    }
  }
}

TEST_F(CudaSelfCheck, StopsARunWithTheNameOfATransposedProduct) {
  settings.transposes_weights = true;
  settings.for_many_rows = settings.for_few_rows = {emulator::Algorithm::forwards};
  EXPECT_TRUE(fails(Fault::run, [&] { TinyModel().loglikelihoods(on_gpus({1})); },
                    {"cuda:1", "self-check failed", "'multiply' in fp32"}));
}

}  // namespace
}  // namespace assay::testing
