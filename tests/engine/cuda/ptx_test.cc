// What nvcc made of the kernels. Spills come later, in ptxas, whose warning of them fails CI's build.
#include <gtest/gtest.h>

#include <map>

#include "base/files.h"
#include "engine/cuda/kernels/plan.h"
#include "engine/platform/gpus.h"

namespace assay::testing {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// By mangled name.
std::map<std::string, std::string> ptx_of_kernels() {
  const std::string module = read_file(cuda_module_path());
  std::map<std::string, std::string> kernels;
  size_t start = module.find(".entry ");
  while (start != std::string::npos) {
    const size_t next = module.find(".entry ", start + 1);
    const size_t end = std::min(next, module.find('\0', start));
    kernels[module.substr(start, module.find('(', start) - start)] = module.substr(start, end - start);
    start = next;
  }
  return kernels;
}

TEST(CudaPtx, AttentionUsesTensorCoresInSixteenBitsAloneAndKeepsItsArraysInRegisters) {
  size_t seen = 0;
  for (const auto& [name, ptx] : ptx_of_kernels()) {
    if (!has(name, "attention_kernel")) continue;
    ++seen;
    const bool is_narrow = has(name, "__half") || has(name, "bfloat16");
    EXPECT_EQ(has(ptx, "mma.sync.aligned.m16n8k16"), is_narrow) << name;
    EXPECT_TRUE(has(ptx, "cp.async.cg.shared.global")) << name;
    EXPECT_FALSE(has(ptx, ".local")) << name;
  }
  EXPECT_EQ(seen, 6 * cuda::kHeadSizes.size());  // three precisions, each with a wide and a coded cache
}

TEST(CudaPtx, Int4UsesTensorCoresInSixteenBitsAloneAndKeepsItsArraysInRegisters) {
  size_t seen = 0;
  for (const auto& [name, ptx] : ptx_of_kernels()) {
    if (!has(name, "int4_kernel")) continue;
    ++seen;
    EXPECT_EQ(has(ptx, "mma.sync.aligned.m16n8k16"), has(name, "__half") || has(name, "bfloat16")) << name;
    EXPECT_FALSE(has(ptx, ".local")) << name;
  }
  EXPECT_EQ(seen, 7);
}

}  // namespace
}  // namespace assay::testing
