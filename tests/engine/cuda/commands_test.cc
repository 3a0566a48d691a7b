#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/harness/cluster/mpirun.h"

namespace assay::testing {
namespace {

using CudaCommands = OnEmulatedGpus;

TEST_F(CudaCommands, DoctorChecksEveryOperationInEveryPrecision) {
  const ScopedVariable one_gpu("CUDA_VISIBLE_DEVICES", "0");
  const std::string report = done("doctor").out;
  EXPECT_TRUE(
      mentions(report, {"cuBLASLt 1", "NCCL    2.", "cuda:0  Emulated GPU, sm_90", "ok    bf16  multiply",
                        "ok    fp16  write_cache and attend, in any batch", "ok    fp32  predict",
                        "ok    bf16  multiply by int4, in any batch", "ok    bf16  multiply by fp8",
                        "ok    bf16  predict by int8", "ok    bf16  normalize_heads",
                        "ok    fp32  attend_by_distance", "ok    fp16  attend to an fp8 cache"}));
}

TEST_F(CudaCommands, ARunRecordsItsGpuAndWillNotGoOnWithAnotherPrecision) {
  folder.write("quiz.csv", "question,A,B,answer\nUp?,yes,no,A\nDown?,yes,no,B\n");
  const std::string run =
      "run --model tiny --suite quiz.csv --out gpu --batch-tokens 64 --device cuda:1,1 --tp 2";
  done(run);
  const Field recorded = summary("gpu").at("settings");
  EXPECT_EQ(recorded.at("device").text(), "cuda");
  EXPECT_EQ(recorded.at("tp").integer(), 2);
  EXPECT_TRUE(refused(run + " --precision fp16", {"precision", "bf16", "fp16"}));
}

TEST_F(CudaCommands, FourMpiProcessesMakeTwoTeamsOverNcclWithTheBitsOfOneProcess) {
  const ScopedVariable modules("ASSAY_MODULES", beside_program("../bin"));
  SKIP_WITHOUT_OPEN_MPI();
  write_quiz("quiz.csv", 2);
  const std::string run = "run --model tiny --suite quiz.csv --batch-tokens 64 --tp 2 ";
  const Outcome job = Program(folder.path(), run + "--device cuda --out four", "", mpirun(4)).wait();
  ASSERT_EQ(job.exit_code, 0) << job.err;
  done(run + "--device cuda:0,0 --out one");
  EXPECT_EQ(journal("four"), journal("one"));
}

}  // namespace
}  // namespace assay::testing
