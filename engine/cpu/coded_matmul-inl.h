// The quantized matrix product, for any of the kinds of arithmetic. Rows are staged once, into tiles, and
// each tile then meets a panel over all of its inputs.
#if defined(ASSAY_CPU_CODED_MATMUL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_CODED_MATMUL_INL_H
#undef ASSAY_CPU_CODED_MATMUL_INL_H
#else
#define ASSAY_CPU_CODED_MATMUL_INL_H
#endif

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/cpu/coded_arithmetic-inl.h"
#include "engine/cpu/matmul-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

// Unpacking takes some of the registers that the wide product gives to rows.
template <class Arithmetic>
constexpr size_t kCodedRows = kRegisters == 32 ? (Arithmetic::kSteps <= 2 ? 12 : 10) : 5;
// A staged tile is [chunk][row][input], so that one register addresses it. No group is shorter than a chunk.
constexpr size_t kChunk = 32;
// So few rows have too few sums to keep the multipliers busy, and take two panels at once.
constexpr size_t kMostPairedRows = 2;
constexpr size_t kBlockBytes = size_t{288} << 10;

struct CodedTile {
  const PackedCodes& matrix;
  size_t panel;
  const void* in;
  const float* row_scales;
  Rows out;
  // As in the wide product, but in cache lines for each chunk.
  const std::byte* upcoming;
  size_t upcoming_lines;
};

template <class Arithmetic, size_t kStep = 0, size_t kRows, size_t kVectors>
HWY_INLINE void add_word(typename Arithmetic::Sum (&sums)[kRows][kVectors], const Integers (&words)[kVectors],
                         const typename Arithmetic::Group (&groups)[kVectors],
                         const typename Arithmetic::Input* in) {
  typename Arithmetic::Sum weights[kVectors];
  ASSAY_UNROLLED
  for (size_t v = 0; v < kVectors; ++v) weights[v] = Arithmetic::template unpack<kStep>(words[v], groups[v]);
  ASSAY_UNROLLED
  for (size_t row = 0; row < kRows; ++row) {
    const auto inputs =
        Arithmetic::broadcast(in + row * kChunk + kStep * Arithmetic::kPerWord / Arithmetic::kSteps);
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) sums[row][v] = Arithmetic::add(sums[row][v], weights[v], inputs);
  }
  if constexpr (kStep + 1 < Arithmetic::kSteps) add_word<Arithmetic, kStep + 1>(sums, words, groups, in);
}

template <class Arithmetic, size_t kRows, size_t kPanels>
void multiply_coded_tile(const CodedTile& tile) {
  constexpr size_t kVectors = 2 * kPanels;
  const PackedCodes& matrix = tile.matrix;
  const size_t column = tile.panel * kPanelWidth;
  const size_t panel_words = matrix.panel_bytes / sizeof(int32_t);
  const auto* codes = reinterpret_cast<const int32_t*>(matrix.panel(tile.panel));
  const auto* in = static_cast<const Arithmetic::Input*>(tile.in);
  const std::byte* upcoming = tile.upcoming;

  typename Arithmetic::Sum sums[kRows][kVectors];
  ASSAY_UNROLLED
  for (size_t v = 0; v < kVectors; ++v) {
    ASSAY_UNROLLED
    for (size_t row = 0; row < kRows; ++row) sums[row][v] = Arithmetic::start(matrix, column + v * kLanes);
  }
  for (size_t input = 0; input < matrix.inputs; input += kChunk, in += kCodedRows<Arithmetic> * kChunk) {
    for (size_t line = 0; line < tile.upcoming_lines; ++line, upcoming += kCacheLine)
      __builtin_prefetch(upcoming, 0, 2);
    typename Arithmetic::Group groups[kVectors];
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) groups[v] = Arithmetic::group(matrix, column + v * kLanes, input);
    for (size_t done = 0; done < kChunk; done += Arithmetic::kPerWord, codes += kPanelWidth) {
      Integers words[kVectors];
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v)
        words[v] = hn::LoadU(kIntegers, codes + v / 2 * panel_words + v % 2 * kLanes);
      add_word<Arithmetic>(sums, words, groups, in + done);
    }
  }
  ASSAY_UNROLLED
  for (size_t row = 0; row < kRows; ++row) {
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t output = column + v * kLanes;
      store(Arithmetic::finish(matrix, output, sums[row][v], tile.row_scales[row]), tile.out[row] + output);
    }
  }
}

// For 1, 2, ... rows.
template <class Arithmetic, size_t kPanels, size_t... kIndex>
constexpr auto coded_tile_kernels(std::index_sequence<kIndex...> /*rows*/) {
  return std::array{multiply_coded_tile<Arithmetic, kIndex + 1, kPanels>...};
}

template <class Arithmetic>
class CodedProduct {
 public:
  CodedProduct(const Rows& in, const PackedCodes& matrix, const Rows& out)
      : in_(in), matrix_(matrix), out_(out) {
    thread_local std::vector<float> memory;
    const size_t staged_floats = tiles_ * tile_size() * sizeof(Input) / sizeof(float);
    memory.resize(std::max(memory.size(), staged_floats + in.count));
    staged_ = reinterpret_cast<Input*>(memory.data());
    scales_ = memory.data() + staged_floats;
  }

  void run(ThreadPool& pool) const {
    pool.for_each(tiles_, [this](size_t tile, size_t /*worker*/) HWY_ATTR { stage_tile(tile); });
    const size_t blocks = divide_up(tiles_, std::max<size_t>(1, kBlockBytes / (tile_size() * sizeof(Input))));
    const size_t panels = divide_up(matrix_.outputs, kPanelWidth);
    const size_t runs = runs_of_panels(panels, pool);
    pool.for_each(blocks * runs, [&, this](size_t task, size_t /*worker*/) HWY_ATTR {
      multiply_block(share(tiles_, task / runs, blocks), share(panels, task % runs, runs));
    });
  }

 private:
  using Input = Arithmetic::Input;
  static constexpr size_t kRows = kCodedRows<Arithmetic>;

  size_t tile_size() const { return kRows * matrix_.inputs; }
  size_t rows_in(size_t tile) const { return std::min(kRows, in_.count - tile * kRows); }

  void stage_tile(size_t tile) const {
    thread_local std::vector<float> memory;
    memory.resize(std::max(memory.size(), matrix_.inputs));
    const std::span<float> staged(memory.data(), matrix_.inputs);
    for (size_t row = 0; row < rows_in(tile); ++row) {
      stage_row(matrix_.staging, {in_[tile * kRows + row], in_.width}, staged);
      const auto coder = Arithmetic::coder(matrix_, staged.data());
      scales_[tile * kRows + row] = coder.scale();
      Input* to = staged_ + tile * tile_size() + row * kChunk;
      for (size_t i = 0; i < staged.size(); i += kLanes)
        Arithmetic::put(coder, load(&staged[i]), to + i / kChunk * kRows * kChunk + i % kChunk);
    }
  }

  void multiply_block(Slice tiles, Slice panels) const {
    static constexpr auto kSingle = coded_tile_kernels<Arithmetic, 1>(std::make_index_sequence<kRows>());
    static constexpr auto kPaired =
        coded_tile_kernels<Arithmetic, 2>(std::make_index_sequence<kMostPairedRows>());
    const size_t chunks = matrix_.inputs / kChunk;
    const size_t end = panels.first + panels.count;
    for (size_t panel = panels.first, taken = 0; panel < end; panel += taken) {
      taken = in_.count <= kMostPairedRows && panel + 1 < end ? 2 : 1;
      const size_t lines = divide_up(taken * matrix_.panel_bytes / kCacheLine, tiles.count * chunks);
      for (size_t i = 0; i < tiles.count; ++i) {
        const size_t tile = tiles.first + i;
        const auto kernel = taken == 2 ? kPaired[rows_in(tile) - 1] : kSingle[rows_in(tile) - 1];
        kernel({.matrix = matrix_,
                .panel = panel,
                .in = staged_ + tile * tile_size(),
                .row_scales = scales_ + tile * kRows,
                .out = out_.slice(tile * kRows, rows_in(tile)),
                .upcoming = matrix_.panel(panel + taken) + i * chunks * lines * kCacheLine,
                .upcoming_lines = lines});
      }
    }
  }

  Rows in_;
  const PackedCodes& matrix_;
  Rows out_;
  size_t tiles_ = divide_up(in_.count, kRows);
  Input* staged_;
  float* scales_;
};

inline void multiply_codes(const Rows& in, const PackedCodes& matrix, const Rows& out, ThreadPool& pool) {
  if (matrix.scheme.code == Code::int4) return CodedProduct<Int4>(in, matrix, out).run(pool);
  if (matrix.scheme.code == Code::fp8) return CodedProduct<Fp8>(in, matrix, out).run(pool);
#if HWY_TARGET == HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) return CodedProduct<Int8InFours>(in, matrix, out).run(pool);
#endif
  CodedProduct<PlainInt8>(in, matrix, out).run(pool);
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
