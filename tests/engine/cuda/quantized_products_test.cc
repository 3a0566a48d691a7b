// Quantized products against the formulas of backend/quantized.h, in plain loops.
#include "base/thread_pool.h"
#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/engine/cuda/workbench.h"

namespace assay::testing {
namespace {

const std::vector<Scheme> kOneOfEach = {{Code::int8}, {Code::fp8}, {Code::int4, 32}};

cpu::slow::Doubles formula(std::span<const float> row, const MatrixSource& source) {
  ThreadPool pool(1);
  return cpu::slow::multiply(row, source.narrowing.value().produce(pool), source.biases);
}

class CudaQuantized : public InEachPrecision {
 protected:
  static Workbench bench_for(int32_t rows, int gpu = 0) {
    return {{.attention = {1, 1, 32}},
            {.gpu = gpu, .precision = GetParam(), .batch_tokens = static_cast<size_t>(rows)},
            sequence_of(rows)};
  }

  static MatrixSource source_of(Workbench& bench, Scheme scheme, size_t outputs, size_t inputs,
                                Staging staging = {}) {
    const MatrixSource whole{{bench.random.tensor(Element::bf16, outputs, staging.lead + inputs)},
                             {bench.random.tensor(Element::f32, outputs)}};
    return quantized_shard(whole, scheme, std::move(staging));
  }

  static Filled product_of(Workbench& bench, const Filled& in, const MatrixSource& source) {
    const auto matrix = bench->load(source, MatrixUse::product);
    Filled out = bench.blank(source.outputs());
    bench->multiply(*in.rows, *matrix, *out.rows);
    return std::move(bench.read(out));
  }

  // Terms are mostly below 1/4. int4 alone rounds its staged row to the precision.
  ::testing::AssertionResult is_right(const Filled& out, const Filled& in, const MatrixSource& source,
                                      size_t row) const {
    const double each = 0x1p-22 + (source.narrowing.value().scheme.code == Code::int4 ? rounding / 8 : 0);
    return near(out[row], formula(in[row], source), rounding, each * std::sqrt(in.width) + 0x1p-23);
  }
};

INSTANTIATE_IN_EACH_PRECISION(CudaQuantized);

TEST_P(CudaQuantized, StagesCodesAndMultipliesAsTheFormulaSays) {
  Workbench bench = bench_for(2);
  std::vector<float> factors(200);
  for (float& factor : factors) factor = 2 + bench.random.uniform();
  // The widest is more than a block's threads stage in one go, and the static scale makes some numbers
  // saturate.
  const std::vector<std::pair<size_t, Staging>> cases = {
      {1, {}},
      {171, {.lead = 13, .factors = factors, .rotated = true}},
      {96, {.lead = 32, .static_scale = 0.002F}},
      {4133, {.rotated = true}}};
  for (const Scheme scheme :
       {Scheme{Code::int8}, {Code::fp8}, {Code::int4, 32}, {Code::int4, 64}, {Code::int4, 128}}) {
    for (const auto& [inputs, staging] : cases) {
      const MatrixSource source = source_of(bench, scheme, inputs > 1000 ? 3 : 19, inputs, staging);
      const Filled in = bench.noise(inputs);
      EXPECT_TRUE(is_right(product_of(bench, in, source), in, source, 1))
          << name_of(scheme.code) << " " << scheme.group << ", " << inputs << " inputs";
    }
  }
}

TEST_P(CudaQuantized, GivesARowTheSameBitsInAnyBatch) {
  for (const Scheme scheme : kOneOfEach) {
    Workbench bench = bench_for(67);
    const MatrixSource source = source_of(bench, scheme, 70, 100, {.rotated = true});
    const Filled in = bench.noise(100);
    const Filled all = product_of(bench, in, source);
    EXPECT_TRUE(is_right(all, in, source, 66)) << name_of(scheme.code);
    for (const int32_t rows : {1, 8, 33}) {
      bench.begin(sequence_of(rows));
      const Filled last = bench.filled(std::span(in.values).last(rows * in.width), in.width);
      EXPECT_TRUE(std::ranges::equal(product_of(bench, last, source).values,
                                     std::span(all.values).last(rows * all.width)))
          << name_of(scheme.code) << ", " << rows << " rows";
    }
  }
}

TEST_P(CudaQuantized, KeepsARowOfZerosAtZeroAndOneThatIsNotFiniteInSightAndToItself) {
  Workbench bench = bench_for(4);
  std::vector<float> values = bench.noise(70).values;
  std::fill_n(values.begin(), 70, 0);
  values[70 + 69] = NAN;
  values[140] = -INFINITY;
  const Filled in = bench.filled(values, 70);
  for (const Scheme scheme : kOneOfEach) {
    for (const float static_scale : {0.0F, 0.01F}) {
      const MatrixSource source = source_of(bench, scheme, 5, 70, {.static_scale = static_scale});
      const Filled out = product_of(bench, in, source);
      for (const size_t row : {0, 3}) EXPECT_TRUE(is_right(out, in, source, row)) << name_of(scheme.code);
      for (const size_t row : {1, 2})
        EXPECT_TRUE(std::ranges::none_of(out[row], [](float y) { return std::isfinite(y); }))
            << name_of(scheme.code);
    }
  }
}

TEST_P(CudaQuantized, RoundsAsFp8DoesOnACardWithoutIt) {
  settings.gpus[1].capability = 80;
  Workbench bench = bench_for(2, 1);
  const MatrixSource source = source_of(bench, {Code::fp8}, 19, 171, {.rotated = true});
  const Filled in = bench.noise(171);
  EXPECT_TRUE(is_right(product_of(bench, in, source), in, source, 1));
}

class CudaQuantizedOnce : public CudaQuantized {};

INSTANTIATE_TEST_SUITE_P(, CudaQuantizedOnce, ::testing::Values(Element::bf16));

TEST_P(CudaQuantizedOnce, TakesAVeryLargeBatchInParts) {
  Workbench bench = bench_for(8195);
  const MatrixSource source = source_of(bench, {Code::int8}, 3, 5);
  const Filled in = bench.noise(5);
  const Filled out = product_of(bench, in, source);
  for (const size_t row : {0, 8191, 8192, 8194}) EXPECT_TRUE(is_right(out, in, source, row)) << row;
}

TEST_P(CudaQuantizedOnce, HoldsNoMoreThanItsBitsAndAsMuchAsItReckons) {
  constexpr size_t kWeights = size_t{64} * 512;
  const Architecture model{.layers = 1, .attention = {2, 2, 128}};
  for (const auto& [scheme, bits] :
       {std::pair(Scheme{Code::int8}, 8.2), {{Code::fp8}, 8.2}, {{Code::int4, 128}, 4.3}}) {
    const cuda::Setup setup{.batch_tokens = 1, .cache = Code::fp8};
    Workbench bench(model, setup, sequence_of(1));
    const MatrixSource source = source_of(bench, scheme, 64, 512);
    const MemoryNeeds needs = load_cuda_module().memory_needs(model, {source}, setup);
    bench->load(source, MatrixUse::product);  // for the scratch memory
    const size_t before = tally.device_bytes;
    const auto matrix = bench->load(source, MatrixUse::product);
    EXPECT_EQ(tally.device_bytes - before, needs.weights);
    EXPECT_LT(8.0 * static_cast<double>(needs.weights) / kWeights, bits);
    const auto cache = bench->make_cache(1);
    EXPECT_EQ(tally.device_bytes - before - needs.weights, needs.per_cached_token);
    EXPECT_LE(needs.per_cached_token, model.cached_per_token() + 32);
  }
}

TEST_P(CudaQuantizedOnce, RefusesTheLibraryWhoseInt8ProductsCanBeWrong) {
  settings.cublas_lt_version = 130000;
  Workbench bench = bench_for(1);
  EXPECT_TRUE(refuses([&] { bench->load(source_of(bench, {Code::int8}, 3, 5), MatrixUse::product); },
                      {"CUDA 13.0.0", "Update 1"}));
}

}  // namespace
}  // namespace assay::testing
