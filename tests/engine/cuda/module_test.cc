// The program and the real module, where there is no driver, no GPU, or no CUDA library.
#include <filesystem>

#include "base/files.h"
#include "engine/platform/gpus.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class WithoutCuda : public ProgramTest {
 protected:
  void expect_the_cpu_or_a_refusal(const std::string& reason) const {
    const std::string score = "score --model tiny --device ";
    const std::string line = R"({"context": "a", "continuations": ["b"]})";
    EXPECT_EQ(done(score + "auto", line).out, done(score + "cpu", line).out);
    EXPECT_TRUE(refused(score + "cuda", {reason, "--device cpu"}, line));
    EXPECT_TRUE(mentions(done("doctor").out, {"CPU", reason}));
  }

  // The toolkit's stub is a driver that has no GPU.
  void install_stub_driver() const {
    std::filesystem::create_symlink(ASSAY_DRIVER_STUB, folder / "libcuda.so.1");
  }

  ScopedVariable libraries{"LD_LIBRARY_PATH", folder.path()};
};

TEST_F(WithoutCuda, Driver) {
  if (has_nvidia_driver()) GTEST_SKIP() << "this machine has an NVIDIA driver";
  expect_the_cpu_or_a_refusal("there is no NVIDIA driver");
}

TEST_F(WithoutCuda, Gpus) {
  install_stub_driver();
  expect_the_cpu_or_a_refusal("CUDA failed while looking for GPUs");
}

TEST_F(WithoutCuda, Libraries) {
  install_stub_driver();
  folder.write(ASSAY_CUBLASLT_NAME, "");
  expect_the_cpu_or_a_refusal("libcublasLt");
}

}  // namespace
}  // namespace assay::testing
