// Highway includes this file once for each instruction set, and with it every kernel.
#include "engine/cpu/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/text.h"

// The SSE sets have no fused multiply-add, and SVE's vectors have no size, so they cannot form a tile.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_TARGET_INCLUDE "engine/cpu/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/cpu/attention-inl.h"
#include "engine/cpu/matmul-inl.h"
#include "engine/cpu/rowwise-inl.h"

namespace assay::cpu::HWY_NAMESPACE {

Kernels kernels(std::string_view name) {
  return {name,   kPanelWidth, multiply, multiply_codes, attend,    add,        normalize,  activate,
          rotate, cap_row,     softmax,  round_row,      stage_row, encode_row, code_inputs};
}

}  // namespace assay::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace assay::cpu {

std::vector<Kernels> available_kernels() {
  std::vector<Kernels> available;
  const auto offer = [&](int64_t target, Kernels (*make)(std::string_view), std::string_view name) {
    if (make != nullptr && (hwy::SupportedTargets() & target) != 0) available.push_back(make(name));
  };
  offer(HWY_AVX3, HWY_CHOOSE_AVX3(kernels), "avx512");
  offer(HWY_AVX2, HWY_CHOOSE_AVX2(kernels), "avx2");
  offer(HWY_NEON, HWY_CHOOSE_NEON(kernels), "neon");
  available.push_back(HWY_STATIC_DISPATCH(kernels)("baseline"));
  return available;
}

Kernels choose_kernels(const std::string& name) {
  std::vector<std::string> names = {"auto"};
  for (const Kernels& candidate : available_kernels()) {
    if (name == "auto" || name == candidate.instruction_set) return candidate;
    names.emplace_back(candidate.instruction_set);
  }
  throw bad_input({"--isa"}, "this processor cannot run " + excerpt(name), suggest(name, names));
}

}  // namespace assay::cpu
#endif
