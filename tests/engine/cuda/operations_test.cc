// Every operation but attention against its slow twin, at widths below one pack, between packs, and beyond
// what a block's threads cover in one go.
#include <thread>

#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/engine/cuda/workbench.h"

namespace assay::testing {
namespace {

namespace slow = cpu::slow;
using emulator::Algorithm;

constexpr double kSingle = 0x1p-24;

class CudaOperation : public InEachPrecision {
 protected:
  static Workbench bench_for(Architecture model, int32_t rows, const Seat& seat = {}) {
    model.attention = {1, 1, 32};
    return {model,
            {.precision = GetParam(), .batch_tokens = static_cast<size_t>(rows), .seat = seat},
            sequence_of(rows)};
  }
};

INSTANTIATE_IN_EACH_PRECISION(CudaOperation);

TEST_P(CudaOperation, EmbedsItsOwnTokensAndEveryPosition) {
  for (const size_t width : {3, 4133}) {
    Workbench bench = bench_for({.hidden = width, .vocabulary = 3, .first_token = 2}, 7);
    const TensorView tokens = bench.random.tensor(GetParam(), 3, width);
    const TensorView positions = bench.random.tensor(GetParam(), 7, width);
    const auto token_table = bench->load({{tokens}}, MatrixUse::table);
    const auto position_table = bench->load({{positions}}, MatrixUse::table);
    Filled out = bench.blank(width);
    bench->embed(*token_table, position_table.get(), *out.rows);
    for (size_t row = 0; row < 7; ++row) {
      slow::Doubles sum(width);
      for (size_t i = 0; i < width; ++i)
        sum[i] = positions.at(row, i) + (row >= 2 && row < 5 ? tokens.at(row - 2, i) : 0);
      EXPECT_TRUE(near(bench.read(out)[row], sum, rounding, 0)) << "row " << row;
    }
  }
}

TEST_P(CudaOperation, AddsAndNormalizes) {
  for (const NormKind kind : {NormKind::rms, NormKind::layer}) {
    for (const size_t width : {3, 577, 4133}) {
      Workbench bench = bench_for({.hidden = width, .norm = kind, .norm_epsilon = 1e-5F}, 2);
      const cpu::NormWeights weights = bench.random.norm(kind, width);
      const auto norm = bench->load(NormSource{view_of(weights.scale, 1).slice_rows(0, width),
                                               view_of(weights.bias, 1).slice_rows(0, width)});
      const Filled update = bench.noise(width, 50);
      Filled residual = bench.noise(width, 50);
      Filled out = bench.blank(width);
      slow::Doubles sum(width);
      for (size_t i = 0; i < width; ++i) sum[i] = residual[1][i] + update[1][i];
      bench->add_and_normalize(update.rows.get(), *residual.rows, *norm, *out.rows);
      EXPECT_TRUE(near(bench.read(residual)[1], sum, rounding, 0));
      EXPECT_TRUE(near(bench.read(out)[1], slow::normalize(residual[1], weights), rounding, 8 * kSingle));
    }
  }
}

TEST_P(CudaOperation, ActivatesWithoutOverflowing) {
  for (const Activation activation : {Activation::silu, Activation::gelu_tanh, Activation::gelu_erf}) {
    for (const auto& [width, gated, scale] :
         {std::tuple(size_t{5}, true, 4.0F), {1048, true, 200.0F}, {1031, false, 4.0F}}) {
      Workbench bench = bench_for({.activation = activation, .gated = gated}, 2);
      const Filled in = bench.noise(gated ? 2 * width : width, scale);
      Filled out = bench.blank(width);
      bench->activate(*in.rows, *out.rows);
      EXPECT_TRUE(near(bench.read(out)[1],
                       slow::activate(activation, in[1].first(width), in[1].subspan(width)),
                       rounding + 4 * kSingle, 4 * scale * kSingle));
    }
  }
}

TEST_P(CudaOperation, MultipliesStackedTransposedAndBiasedWeights) {
  for (const size_t inputs : {1, 37, 771}) {
    Workbench bench = bench_for({}, 3);
    RandomInputs& random = bench.random;
    const MatrixSource source{
        {random.tensor(GetParam(), 33, inputs), random.tensor(GetParam(), inputs, 9).transposed()},
        {random.tensor(GetParam(), 33), random.tensor(GetParam(), 9)}};
    const auto matrix = bench->load(source, MatrixUse::product);
    const Filled in = bench.noise(inputs);
    Filled out = bench.blank(source.outputs());
    bench->multiply(*in.rows, *matrix, *out.rows);
    EXPECT_TRUE(near(bench.read(out)[2], slow::multiply(in[2], source), rounding,
                     kSingle * static_cast<double>(inputs + 1)));
  }
}

TEST_P(CudaOperation, StreamsAMatrixOfSeveralSlabs) {
  constexpr size_t kWidth = 40'000;
  constexpr int32_t kRows = 230;  // 18 MB in 16 bits, and a slab is 8
  Workbench bench = bench_for({.hidden = kWidth, .vocabulary = kRows}, 5);
  const TensorView tokens = bench.random.tensor(Element::bf16, kRows, kWidth);
  const auto table = bench->load({{tokens}}, MatrixUse::table);
  Step step = sequence_of(5);
  for (StepRow& row : step.rows) row.token = row.position * (kRows - 1) / 4;
  bench.begin(step);
  Filled out = bench.blank(kWidth);
  bench->embed(*table, nullptr, *out.rows);
  bench.read(out);
  for (const StepRow& row : step.rows) EXPECT_EQ(out[row.position].back(), tokens.at(row.token, kWidth - 1));
}

TEST_P(CudaOperation, PredictsScoredRowsAndGivesTiesToTheLowestToken) {
  // The second has more scored rows than are given logits at a time.
  for (const auto& [vocabulary, rows] : {std::pair(size_t{4133}, 4), {5, 1031}}) {
    Workbench bench = bench_for({.hidden = 11, .vocabulary = 2 * vocabulary, .first_token = 100}, rows);
    Step step = sequence_of(rows);
    for (int32_t row = 1; row < rows; row += 2) {
      for (const Token token : {99, 101}) step.targets.push_back({row / 2, token});
      step.scored_rows.push_back(row);
    }
    bench.begin(step);
    const TensorView half = bench.random.tensor(GetParam(), vocabulary, 11);
    const MatrixSource twice{{half, half}};
    const auto head = bench->load(twice, MatrixUse::head);
    const Filled in = bench.noise(11, 20);
    bench->keep_scored_rows(*bench.noise(11).rows, *in.rows);
    bench->predict(*in.rows, *head);
    const ShardResult result = bench->finish();
    for (size_t i = 0; i < step.scored_rows.size(); ++i) {
      const slow::Doubles expected = slow::log_softmax(slow::multiply(in[step.scored_rows[i]], twice));
      const Softmax& got = result.softmaxes[i];
      ASSERT_EQ(got.likeliest - 100, std::ranges::max_element(expected) - expected.begin());
      ASSERT_EQ(result.target_logits[2 * i], 0);
      ASSERT_NEAR(result.target_logits[2 * i + 1] - got.max - got.log_sum, expected[1], 1e-5);
    }
  }
}

TEST_P(CudaOperation, ShowsTheWholeLogitsOfTheRowsThatEachStepNames) {
  constexpr size_t kVocabulary = 13;
  Workbench bench = bench_for({.hidden = 11, .vocabulary = kVocabulary}, 520);
  const MatrixSource source{{bench.random.tensor(GetParam(), kVocabulary, 11)}};
  const auto head = bench->load(source, MatrixUse::head);
  const Filled in = bench.noise(11);
  // The first three would share a graph, and the last has more rows than are given logits at a time.
  for (const auto& [rows, shown] :
       {std::pair(3, std::vector<int32_t>{}), {3, {0}}, {3, {2}}, {520, {1, 511, 512, 519}}}) {
    Step step = sequence_of(rows);
    for (int32_t row = 0; row < rows; ++row) step.scored_rows.push_back(row);
    step.shown_rows = shown;
    bench.begin(step);
    bench->run([&] { bench->predict(*in.rows, *head); });
    const std::vector<float> logits = bench->finish().logits;
    ASSERT_EQ(logits.size(), shown.size() * kVocabulary);
    for (size_t i = 0; i < shown.size(); ++i)
      EXPECT_TRUE(
          near(std::span(logits).subspan(i * kVocabulary), slow::multiply(in[shown[i]], source), 0, 1e-6));
  }
}

TEST_P(CudaOperation, DrawsTheWinnerOfTheRaceAmongTheTokensThatAreKept) {
  constexpr size_t kVocabulary = 4133;
  Workbench bench = bench_for({.hidden = 11, .vocabulary = kVocabulary}, 1);
  Step step = sequence_of(1);
  step.scored_rows = {0};
  for (Draw draw : {Draw{},
                    {.temperature = 0.3F},
                    {.top_k = 1},
                    {.top_k = 7},
                    {.top_k = 9999},
                    {.top_p = 0.2F},
                    {.top_k = 50, .top_p = 0.3F}}) {
    draw.key = step.draws.size();
    step.draws.push_back(draw);
  }
  bench.begin(step);
  const MatrixSource source{{bench.random.tensor(GetParam(), kVocabulary, 11)}};
  const auto head = bench->load(source, MatrixUse::head);
  const Filled in = bench.noise(11);
  bench->predict(*in.rows, *head);
  const std::vector<Token> drawn = bench->finish().drawn;
  const slow::Doubles logits = slow::multiply(in[0], source);
  for (const Draw& draw : step.draws) {
    slow::Doubles speeds = slow::chances(draw, std::vector<float>(logits.begin(), logits.end()));
    for (Token token = 0; double& speed : speeds) speed /= -std::log1p(-uniform_for(draw.key, token++));
    EXPECT_EQ(drawn.at(draw.key), std::ranges::max_element(speeds) - speeds.begin()) << "draw " << draw.key;
  }
}

TEST_P(CudaOperation, SumsOverRanksInTheirOrderWhicheverWayThePartsTravel) {
  constexpr size_t kRanks = 3;
  constexpr size_t kWidth = 4003;
  for (const int32_t rows : {1, 47}) {
    Rendezvous rendezvous(kRanks);
    std::vector<std::jthread> threads;
    for (size_t rank = 0; rank < kRanks; ++rank) {
      threads.emplace_back([&, rank] {
        Workbench bench = bench_for({.hidden = kWidth}, rows, {rank, kRanks, &rendezvous});
        Filled own = bench.noise(kWidth, 1 + static_cast<float>(rank) / 7);
        std::vector<float> sum(own.values.size());
        for (const Filled* part : rendezvous.share(rank, &own))
          std::ranges::transform(sum, part->values, sum.begin(), std::plus());
        bench->all_reduce(*own.rows);
        EXPECT_TRUE(bench.read(own).values == bench.filled(sum, kWidth).values) << rows << " rows";
        rendezvous.meet(rank);
      });
    }
  }
}

TEST_P(CudaOperation, PinsOnlyAlgorithmsThatGiveARowTheSameBits) {
  const auto algorithms_for = [&](int32_t rows) {
    Workbench bench = bench_for({}, rows);
    const auto matrix = bench->load({{bench.random.tensor(GetParam(), 24, 64)}}, MatrixUse::product);
    tally.algorithms.clear();
    bench->multiply(*bench.noise(64).rows, *matrix, *bench.blank(24).rows);
    return tally.algorithms;
  };
  EXPECT_EQ(algorithms_for(65), std::set{Algorithm::forwards});
  EXPECT_EQ(algorithms_for(64), std::set{Algorithm::forwards_for_few});
  settings.for_few_rows = {Algorithm::backwards};
  EXPECT_EQ(algorithms_for(64), std::set{Algorithm::forwards});
  settings.for_many_rows = {Algorithm::split_k, Algorithm::by_batch};
  EXPECT_TRUE(fails(Fault::run, [&] { algorithms_for(1); }, {"24 × 64", "same bits in every batch"}));
}

}  // namespace
}  // namespace assay::testing
