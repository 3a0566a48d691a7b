// Every kernel on every instruction set that this processor has, at SmolLM2-135M's shapes, beside its slow
// twin.
#include <benchmark/benchmark.h>

#include <numeric>

#include "base/machine.h"
#include "engine/cpu/slow_twins.h"
#include "engine/quantize/nearest.h"
#include "tests/engine/cpu/random_inputs.h"

namespace assay::cpu {
namespace {

using testing::RandomInputs;

constexpr size_t kHidden = 576;
constexpr size_t kMlp = 1536;
constexpr size_t kVocabulary = 49152;
constexpr AttentionShape kShape = {9, 3, 64};
// A model's weights do not fit in the processor's caches, so neither may those that are timed.
constexpr size_t kBeyondCaches = size_t{128} << 20;

// Null stands for the slow twin, which gets one row.
using Contender = const Kernels*;

void report_rate(benchmark::State& state, const char* name, size_t per_iteration) {
  state.counters[name] = {static_cast<double>(per_iteration), benchmark::Counter::kIsIterationInvariantRate};
}

void multiply(benchmark::State& state, Contender kernels, Element element, Element precision) {
  const size_t rows = kernels != nullptr ? state.range(0) : 1;
  const size_t outputs = state.range(1);
  const size_t inputs = state.range(2);
  RandomInputs random;
  ThreadPool pool(usable_cores());
  const Rows in = random.rows(rows, inputs);
  const Rows out = random.rows(rows, outputs);
  const MatrixSource source{{random.tensor(element, outputs, inputs)}};
  if (kernels == nullptr) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(slow::multiply({in[0], inputs}, source));
  } else {
    std::vector<PackedMatrix> copies(divide_up(kBeyondCaches, source.bytes()));
    for (PackedMatrix& copy : copies)
      copy = pack(source, kernels->panel_width, random.arena(), pool, precision);
    for (size_t turn = 0; state.KeepRunning(); ++turn)
      kernels->multiply(in, copies[turn % copies.size()], out, pool);
  }
  report_rate(state, "flops", 2 * rows * outputs * inputs);
}

void multiply_codes(benchmark::State& state, Contender kernels, Scheme scheme) {
  const size_t rows = kernels != nullptr ? state.range(0) : 1;
  RandomInputs random;
  ThreadPool pool(usable_cores());
  const MatrixSource source{{random.tensor(Element::bf16, state.range(1), state.range(2))}};
  const QuantizedMatrix matrix =
      round_to_nearest(source, scheme, {.rotated = scheme.code == Code::int8}, pool);
  const Rows in = random.rows(rows, source.inputs());
  const Rows out = random.rows(rows, matrix.outputs);
  if (kernels == nullptr) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(slow::multiply({in[0], in.width}, matrix, {}));
  } else {
    std::vector<PackedCodes> copies(divide_up(kBeyondCaches, matrix.codes.size()));
    for (PackedCodes& copy : copies) copy = pack(matrix, {}, kernels->panel_width, random.arena(), pool);
    for (size_t turn = 0; state.KeepRunning(); ++turn)
      kernels->multiply_codes(in, copies[turn % copies.size()], out, pool);
  }
  report_rate(state, "flops", 2 * rows * matrix.outputs * in.width);
}

// Branches of equal length, below a prefix that is already cached.
void attend(benchmark::State& state, Contender kernels) {
  const auto prefix = static_cast<int32_t>(state.range(0));
  const auto branches = static_cast<int32_t>(state.range(1));
  const auto length = static_cast<int32_t>(state.range(2));
  Step step{.spans = {{Span::kNoParent, 0, 0, prefix}},
            .key_slots = std::vector<Slot>(prefix + branches * length)};
  std::iota(step.key_slots.begin(), step.key_slots.end(), 0);
  for (int32_t branch = 0; branch < branches; ++branch) {
    step.spans.push_back({0, prefix, prefix + branch * length, length});
    for (int32_t i = 0; i < length; ++i) step.rows.push_back({.position = prefix + i, .span = branch + 1});
  }
  if (kernels == nullptr) step.rows.resize(1);

  RandomInputs random;
  ThreadPool pool(usable_cores());
  const AttentionProblem problem = random.attention(kShape, step);
  const Rows out = random.rows(step.rows.size(), kShape.query_width());
  while (state.KeepRunning()) {
    if (kernels != nullptr) kernels->attend(problem, out, pool);
    if (kernels == nullptr) benchmark::DoNotOptimize(slow::attend(problem, 0));
  }
  size_t keys = 0;
  for (const StepRow& row : step.rows) keys += row.position + 1;
  report_rate(state, "flops", 4 * keys * kShape.query_width());
}

// Times `fast` or `twin` on two rows of random numbers.
template <class Fast, class Twin>
void time_rows(benchmark::State& state, Contender kernels, size_t width, Fast fast, Twin twin) {
  RandomInputs random;
  const Rows rows = random.rows(3, width);
  while (state.KeepRunning()) {
    if (kernels != nullptr) fast(rows[0], rows[1], rows[2]);
    if (kernels == nullptr) benchmark::DoNotOptimize(twin({rows[0], width}, {rows[1], width}));
  }
  report_rate(state, "elements", width);
}

using Floats = std::span<const float>;

void normalize(benchmark::State& state, Contender kernels) {
  const NormWeights norm = RandomInputs().norm(NormKind::rms, kHidden);
  time_rows(
      state, kernels, kHidden,
      [&](float* row, const float* update, float* out) {
        kernels->add(update, row, kHidden);
        kernels->normalize(row, norm, out, kHidden);
      },
      [&](Floats row, Floats) { return slow::normalize(row, norm); });
}

void activate(benchmark::State& state, Contender kernels) {
  time_rows(
      state, kernels, kMlp,
      [&](const float* gate, const float* up, float* out) {
        kernels->activate(Activation::silu, gate, up, out, kMlp);
      },
      [](Floats gate, Floats up) { return slow::activate(Activation::silu, gate, up); });
}

void rotate(benchmark::State& state, Contender kernels) {
  std::vector<float> turn(kShape.head_size);
  Rope{std::vector<float>(kShape.head_size / 2, 0.5F)}.turn_at(1, false, turn);
  time_rows(
      state, kernels, kShape.head_size, [&](float* head, float*, float*) { kernels->rotate(turn, head); },
      [&](Floats head, Floats) { return slow::rotate(turn, head); });
}

void softmax(benchmark::State& state, Contender kernels) {
  time_rows(
      state, kernels, kVocabulary,
      [&](const float* logits, float*, float*) { kernels->softmax(logits, kVocabulary); },
      [](Floats logits, Floats) {
        return slow::log_softmax({logits.begin(), logits.end()});
      });
}

void register_all(Contender kernels) {
  const std::string suffix = "/" + std::string(kernels != nullptr ? kernels->instruction_set : "twin");
  const auto add = [&](const std::string& name, auto... what) {
    return benchmark::RegisterBenchmark((name + suffix).c_str(), what...)->UseRealTime();
  };
  const auto add_product = [&](const std::string& name, auto... what) {
    add("multiply/" + name, what...)
        ->ArgNames({"rows", "outputs", "inputs"})
        ->Args({384, 2 * kMlp, kHidden})
        ->Args({384, kHidden, kMlp})
        ->Args({384, kHidden, kHidden})
        ->Args({1, 2 * kMlp, kHidden});
  };
  for (const auto& [element, name] :
       {std::pair(Element::bf16, "bf16"), {Element::f16, "f16"}, {Element::f32, "f32"}})
    add_product(name, multiply, kernels, element, Element::f32);
  add_product("bf16_by_bf16", multiply, kernels, Element::bf16, Element::bf16);
  for (const Scheme scheme : {Scheme{Code::int8}, {Code::fp8}, {Code::int4, 32}})
    add_product(name_of(scheme.code), multiply_codes, kernels, scheme);
  add("attend", attend, kernels)
      ->ArgNames({"prefix", "branches", "length"})
      ->Args({1000, 4, 96})
      ->Args({150, 48, 8})
      ->Args({7000, 1, 384});
  add("normalize", normalize, kernels);
  add("activate", activate, kernels);
  add("rotate", rotate, kernels);
  add("softmax", softmax, kernels);
}

}  // namespace
}  // namespace assay::cpu

int main(int argc, char** argv) {
  const std::vector<assay::cpu::Kernels> available = assay::cpu::available_kernels();
  for (const assay::cpu::Kernels& kernels : available) assay::cpu::register_all(&kernels);
  assay::cpu::register_all(nullptr);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
