// Prints what so many threads of this machine can do in a second: operations in fp32 or int8 with every
// operand in a register, or bytes read from memory. Highway includes this file once for each instruction set.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <string_view>

#include "base/text.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_TARGET_INCLUDE "benchmarks/ceilings.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/cpu/coded_arithmetic-inl.h"
#include "engine/cpu/dot_products.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

// Keeps the compiler from knowing what a vector holds, at no cost.
template <class V>
HWY_INLINE void hide(V& vector) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm volatile("" : "+v"(vector.raw));
#elif HWY_TARGET == HWY_NEON
  asm volatile("" : "+w"(vector.raw));
#else
  asm volatile("" : "+g"(vector.raw));
#endif
}

// With the instructions that the products use. Returns how many operations it did.
template <class Arithmetic>
double multiply_in_registers(size_t inputs_at_once) {
  constexpr size_t kTurns = 20'000'000;
  using Sum = Arithmetic::Sum;
  Sum sums[12];  // enough that none waits for its last result
  Sum operand = hn::Zero(hn::DFromV<Sum>());
  ASSAY_UNROLLED
  for (Sum& sum : sums) sum = operand;
  for (size_t turn = 0; turn < kTurns; ++turn) {
    ASSAY_UNROLLED
    for (Sum& sum : sums) {
      hide(operand);
      sum = Arithmetic::add(sum, operand, operand);
      hide(sum);
    }
  }
  return static_cast<double>(2 * kTurns * std::size(sums) * kLanes * inputs_at_once);
}

double multiply_floats() { return multiply_in_registers<InFloats>(1); }

double multiply_bytes() {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  if (has_vnni(kLanes * sizeof(float))) return multiply_in_registers<Int8InFours>(4);
  return multiply_in_registers<Int8InPairs>(4);
#else
  return multiply_in_registers<Int8Singly>(1);
#endif
}

// One vector from each cache line, in so many places at once. Returns how many bytes that fetched.
double read(const float* memory, size_t floats, size_t streams) {
  const size_t length = floats / streams;
  for (size_t i = 0; i < length; i += kCacheLine / sizeof(float)) {
    for (size_t stream = 0; stream < streams; ++stream) {
      Vector vector = load(memory + stream * length + i);
      hide(vector);
    }
  }
  return static_cast<double>(floats * sizeof(float));
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::cpu {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_bytes);
HWY_EXPORT(read);

namespace {

// Of several tries, since a shared machine's pace changes from moment to moment.
double median_rate(ThreadPool& pool, const std::function<double(size_t thread)>& work) {
  std::array<double, 5> rates{};
  for (double& rate : rates) {
    std::atomic<double> done = 0;
    const auto start = std::chrono::steady_clock::now();
    pool.for_each(pool.size(), [&](size_t thread, size_t /*worker*/) { done += work(thread); });
    rate = done / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

// In whichever number of streams suits the processor.
double bandwidth(ThreadPool& pool) {
  constexpr size_t kBeyondCaches = size_t{1} << 30;
  // Whole cache lines for eight streams, but no power of two, or they would compete for one set of the cache.
  const size_t floats = round_up(kBeyondCaches / sizeof(float) / pool.size(), size_t{128} * 91);
  Arena arena(Arena::Pages::huge);
  auto* memory = arena.allocate<float>(floats * pool.size());
  pool.for_each(pool.size(), [&](size_t thread, size_t /*worker*/) {
    std::fill_n(memory + thread * floats, floats, 1.0F);
  });
  double best = 0;
  for (const size_t streams : {1, 2, 4, 8}) {
    const auto work = [&](size_t thread) {
      return HWY_DYNAMIC_DISPATCH(read)(memory + thread * floats, floats, streams);
    };
    best = std::max(best, median_rate(pool, work));
  }
  return best;
}

int print_ceiling(std::string_view kind, int64_t threads) {
  if (threads < 1 || (kind != "fp32" && kind != "int8" && kind != "memory")) {
    fmt::print(stderr, "Usage: ceilings fp32|int8|memory THREADS\n");
    return 2;
  }
  ThreadPool pool(threads);
  const auto multiply = [&](size_t /*thread*/) {
    return kind == "fp32" ? HWY_DYNAMIC_DISPATCH(multiply_floats)() : HWY_DYNAMIC_DISPATCH(multiply_bytes)();
  };
  fmt::print("{:.4g}\n", kind == "memory" ? bandwidth(pool) : median_rate(pool, multiply));
  return 0;
}

}  // namespace
}  // namespace assay::cpu

int main(int argc, char** argv) {
  if (argc != 3) return assay::cpu::print_ceiling("", 0);
  return assay::cpu::print_ceiling(argv[1], assay::parse_integer(argv[2]).value_or(0));
}
#endif
