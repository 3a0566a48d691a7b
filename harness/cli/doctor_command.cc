#include <fmt/core.h>

#include <map>

#include "base/machine.h"
#include "base/text.h"
#include "engine/cpu/kernels.h"
#include "engine/platform/gpus.h"
#include "harness/cli/commands.h"
#include "harness/version.h"

namespace assay {
namespace {

void print_line(std::string_view topic, std::string_view text) { fmt::print("{:<8}{}\n", topic, text); }

double gigabytes(size_t bytes) { return static_cast<double>(bytes) / 1e9; }

// Each operation's worst error. Every head size is tried with a wide cache, and the coded ones take turns at
// them.
std::map<std::string, OperationCheck> worst_errors(int gpu, Element precision, size_t& turn) {
  std::map<std::string, OperationCheck> worst;
  const auto try_on = [&](const Architecture& architecture, const CodedPart& coded) {
    for (const OperationCheck& check : check_gpu(gpu, precision, architecture, coded)) {
      if (check.error >= worst[check.operation].error) worst[check.operation] = check;
    }
  };
  const std::vector<Architecture> samples = sample_architectures();
  for (const Architecture& architecture : samples) try_on(architecture, {});
  for (const Code code : {Code::int8, Code::fp8}) {
    try_on(samples[turn++ % samples.size()], {.cache = code});
    try_on(samples.front(), {.weights = Scheme{code}});
  }
  try_on(samples.front(), {.weights = Scheme{Code::int4, size_t{32} << turn % 3}});
  return worst;
}

// Prints them, and returns those that failed.
std::vector<std::string> report_self_check(int gpu) {
  std::vector<std::string> failed;
  size_t turn = 0;
  for (const Element precision : {Element::bf16, Element::f16, Element::f32}) {
    for (const auto& [operation, check] : worst_errors(gpu, precision, turn)) {
      fmt::print("  {:<6}{}  {:<40}error {:.1e}, at most {:.1e}\n", check.passed() ? "ok" : "WRONG",
                 name_of(precision), operation, check.error, check.tolerance);
      if (!check.passed())
        failed.push_back(fmt::format("'{}' in {} on cuda:{}", operation, name_of(precision), gpu));
    }
  }
  return failed;
}

// The action's text, or why there is none.
std::string or_why_not(const std::function<std::string()>& action) {
  try {
    return action();
  } catch (const Error& error) {
    return error.problem() + ". " + error.remedy();
  }
}

}  // namespace

void doctor_command(const RunOptions& /*options*/) {
  std::vector<std::string> sets;
  for (const cpu::Kernels& kernels : cpu::available_kernels()) sets.emplace_back(kernels.instruction_set);
  print_line("assay", fmt::format("{}, build {}", version(), build_id()));
  print_line("CPU", fmt::format("{}, {} cores, {:.1f} GB free; {}", processor_name(), usable_cores(),
                                gigabytes(usable_memory()), join(sets, ", ")));

  std::vector<cuda::Gpu> gpus;
  print_line("CUDA", or_why_not([&] {
               gpus = find_gpus();
               const auto [driver, runtime, cublas_lt] = load_cuda_module().versions();
               return fmt::format("driver {}, runtime {}, cuBLASLt {}", driver, runtime, cublas_lt);
             }));
  if (gpus.empty()) return;
  print_line("NCCL", or_why_not([] { return load_cuda_module().nccl_version(); }));

  std::vector<std::string> failed;
  for (const cuda::Gpu& gpu : gpus) {
    const bool usable = gpu.capability >= kLeastCapability;
    print_line(fmt::format("cuda:{}", gpu.index),
               fmt::format("{}, sm_{}, {:.1f} GB{}", gpu.name, gpu.capability, gigabytes(gpu.bytes),
                           usable ? "" : "; too old to be used"));
    if (usable) std::ranges::move(report_self_check(gpu.index), std::back_inserter(failed));
  }
  if (!failed.empty())
    throw run_failure({}, "the self-check failed: " + join(failed, ", "),
                      "Use --device cpu, and report this output.");
}

}  // namespace assay
