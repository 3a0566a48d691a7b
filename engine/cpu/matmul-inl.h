// The matrix product, for any arithmetic. Rows are staged once, into tiles, and a tile meets a panel of
// weights with all its sums in registers. Each output takes its inputs in order, in a lane of its own. Tiles,
// blocks and threads decide only when that happens, so they cannot change it.
//
// An arithmetic `stage`s a row as `Input`s, and keeps a `Note` of it. A panel is a word of `kWordBytes` for
// each output, then another, and so on. A word gives `weights` for `kSteps` steps, each of which is `add`ed
// with the `broadcast` of `kInputsPerStep` inputs to a `Sum`, from its `start` to its `finish`. It may
// also have `spills` to add last, or take each chunk's sum apart in `add_chunk`.
#if defined(ASSAY_CPU_MATMUL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_MATMUL_INL_H
#undef ASSAY_CPU_MATMUL_INL_H
#else
#define ASSAY_CPU_MATMUL_INL_H
#endif

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/cpu/coded_arithmetic-inl.h"
#include "engine/cpu/dot_products.h"
#include "engine/cpu/wide_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

// A block of staged tiles stays in L2 while the panels stream past it.
constexpr size_t kBlockBytes = size_t{288} << 10;
// With fewer rows in a block the weights could not be fetched in time, so long rows are cut into stretches.
constexpr size_t kLeastBlockRows = 96;
// More rows than this holds are taken in parts, each of a block at least.
constexpr size_t kMostStagedBytes = size_t{4} << 20;
// A row or two wait for memory alone, which is fastest when the processor itself reads ahead in several
// places. So one row takes up to this many panels at once, and two rows half as many.
constexpr size_t kStreams = 4;

template <class Arithmetic>
struct StagedTile {
  Rows out;
  std::vector<typename Arithmetic::Input> inputs;
  std::array<typename Arithmetic::Note, Arithmetic::kRows> notes;
};

// Where a tile meets the weights.
struct Meeting {
  size_t panel;
  size_t spacing;  // to the next panel, if there are several
  Slice inputs;
  // Weights that will be needed next. The tiles of a block each fetch a share, so memory is never waited for.
  const std::byte* upcoming = nullptr;
  size_t upcoming_lines = 0;  // for each chunk of each panel
};

template <class Arithmetic, size_t kRows, size_t kPanels>
class TileKernel {
 public:
  static void multiply(const StagedTile<Arithmetic>& tile, const Arithmetic::Matrix& matrix,
                       const Meeting& meeting) {
    const auto column_of = [&](size_t v) {
      return (meeting.panel + v / 2 * meeting.spacing) * kPanelWidth + v % 2 * kLanes;
    };
    const size_t end = meeting.inputs.first + meeting.inputs.count;
    const Rows out = tile.out;
    Sums sums;
    for_each_sum([&](size_t row, size_t v) HWY_ATTR {
      const size_t output = column_of(v);
      __builtin_prefetch(out[row] + output, 1);
      sums[row][v] = meeting.inputs.first == 0 ? Arithmetic::start(matrix, output, tile.notes[row])
                                               : hn::BitCast(hn::DFromV<Sum>(), load(out[row] + output));
    });

    const size_t panel_bytes = meeting.spacing * matrix.panel_bytes;
    const std::byte* words = matrix.panel(meeting.panel) + meeting.inputs.first / kPerWord * kWordRowBytes;
    const Input* in = &tile.inputs[meeting.inputs.first * Arithmetic::kRows];
    const std::byte* upcoming = meeting.upcoming;
    for (size_t input = meeting.inputs.first; input < end;
         input += kChunk, in += Arithmetic::kRows * kChunk) {
      for (size_t line = 0; line < meeting.upcoming_lines; ++line, upcoming += kCacheLine) {
        ASSAY_UNROLLED
        for (size_t panel = 0; panel < kPanels; ++panel)
          __builtin_prefetch(upcoming + panel * panel_bytes, 0, 2);
      }
      if constexpr (requires { Arithmetic::add_chunk; }) {
        Sums chunk;
        for_each_sum([&](size_t row, size_t v) HWY_ATTR { chunk[row][v] = hn::Zero(kFloats); });
        add_words(chunk, words, panel_bytes, in);
        for_each_sum([&](size_t row, size_t v) HWY_ATTR {
          sums[row][v] = Arithmetic::add_chunk(matrix, column_of(v), input, sums[row][v], chunk[row][v],
                                               tile.notes[row]);
        });
      } else {
        add_words(sums, words, panel_bytes, in);
      }
      words += kChunk / kPerWord * kWordRowBytes;
    }

    if (end < matrix.padded_inputs()) {
      return for_each_sum([&](size_t row, size_t v) HWY_ATTR {
        store(hn::BitCast(kFloats, sums[row][v]), out[row] + column_of(v));
      });
    }
    if constexpr (requires { tile.notes[0].spills; })
      add_spills(sums, tile, matrix.panel(meeting.panel), panel_bytes);
    for_each_sum([&](size_t row, size_t v) HWY_ATTR {
      const size_t output = column_of(v);
      store(Arithmetic::finish(matrix, output, sums[row][v], tile.notes[row]), out[row] + output);
    });
  }

 private:
  static constexpr size_t kVectors = 2 * kPanels;
  static constexpr size_t kPerWord = Arithmetic::kSteps * Arithmetic::kInputsPerStep;
  static constexpr size_t kWordRowBytes = kPanelWidth * Arithmetic::kWordBytes;
  // The processor can issue few more instructions than the arithmetic's own, so the loop's are shared among
  // eight steps.
  static constexpr size_t kWordsAtOnce = 8 / Arithmetic::kSteps;

  using Input = Arithmetic::Input;
  using Sum = Arithmetic::Sum;
  using Sums = Sum[kRows][kVectors];

  template <class Action>
  static HWY_INLINE void for_each_sum(Action action) {
    ASSAY_UNROLLED
    for (size_t row = 0; row < kRows; ++row) {
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) action(row, v);
    }
  }

  // Those of one chunk.
  static HWY_INLINE void add_words(Sums& sums, const std::byte* words, size_t panel_bytes, const Input* in) {
    for (const Input* end = in + kChunk; in < end;) {
      ASSAY_UNROLLED
      for (size_t word = 0; word < kWordsAtOnce; ++word, words += kWordRowBytes, in += kPerWord) {
        ASSAY_UNROLLED
        for (size_t panel = 0; panel < kPanels; ++panel)
          add_word(sums, panel, words + panel * panel_bytes, in);
      }
    }
  }

  template <size_t kStep = 0>
  static HWY_INLINE void add_word(Sums& sums, size_t panel, const std::byte* words, const Input* in) {
    const Sum low = Arithmetic::template weights<kStep>(words, 0);
    const Sum high = Arithmetic::template weights<kStep>(words, 1);
    ASSAY_UNROLLED
    for (size_t row = 0; row < kRows; ++row) {
      const Sum inputs = Arithmetic::broadcast(in + row * kChunk + kStep * Arithmetic::kInputsPerStep);
      sums[row][2 * panel] = Arithmetic::add(sums[row][2 * panel], low, inputs);
      sums[row][2 * panel + 1] = Arithmetic::add(sums[row][2 * panel + 1], high, inputs);
    }
    if constexpr (kStep + 1 < Arithmetic::kSteps) add_word<kStep + 1>(sums, panel, words, in);
  }

  static HWY_INLINE void add_spills(Sums& sums, const StagedTile<Arithmetic>& tile, const std::byte* words,
                                    size_t panel_bytes) {
    ASSAY_UNROLLED
    for (size_t row = 0; row < kRows; ++row) {
      for (const auto& spill : tile.notes[row].spills) {
        ASSAY_UNROLLED
        for (size_t v = 0; v < kVectors; ++v) {
          const Sum weights =
              Arithmetic::load_words(words + v / 2 * panel_bytes + spill.word * kWordRowBytes, v % 2);
          sums[row][v] = Arithmetic::add(sums[row][v], weights, Arithmetic::broadcast(&spill.inputs));
        }
      }
    }
  }
};

// By the rows of a tile, less one.
template <class Arithmetic, size_t... kIndex>
constexpr auto kernels_for_one_panel(std::index_sequence<kIndex...> /*rows*/) {
  return std::array{TileKernel<Arithmetic, kIndex + 1, 1>::multiply...};
}

// With more than one panel, rows × panels is at most `kStreams`.
template <class Arithmetic>
auto tile_kernel(size_t rows, size_t panels) {
  static constexpr auto kSingle =
      kernels_for_one_panel<Arithmetic>(std::make_index_sequence<Arithmetic::kRows>());
  static_assert(kStreams == 4);
  switch (panels) {
    case 1: return kSingle[rows - 1];
    case 2:
      return rows == 1 ? TileKernel<Arithmetic, 1, 2>::multiply : TileKernel<Arithmetic, 2, 2>::multiply;
    case 3: return TileKernel<Arithmetic, 1, 3>::multiply;
    default: return TileKernel<Arithmetic, 1, 4>::multiply;
  }
}

inline Slice share(size_t total, size_t index, size_t shares) {
  return {total * index / shares, total * (index + 1) / shares - total * index / shares};
}

template <class Arithmetic>
class Product {
 public:
  static void run(const Rows& in, const Arithmetic::Matrix& matrix, const Rows& out, ThreadPool& pool) {
    thread_local std::vector<StagedTile<Arithmetic>> memory;
    const size_t parts =
        divide_up(in.count, std::max(kLeastBlockRows, kMostStagedBytes / row_bytes_of(matrix)));
    for (size_t part = 0; part < parts; ++part) {
      const auto [first, count] = share(in.count, part, parts);
      memory.resize(std::max(memory.size(), divide_up(count, kRows)));
      const Product product(matrix, {memory.data(), divide_up(count, kRows)});
      product.stage(in.slice(first, count), out.slice(first, count), pool);
      product.multiply(count, pool);
    }
  }

 private:
  static constexpr size_t kRows = Arithmetic::kRows;
  // Then even one row has too many instructions between its loads for the processor to read ahead.
  static constexpr bool kUnpacksSlowly = Arithmetic::kSteps > 1;

  Product(const Arithmetic::Matrix& matrix, std::span<StagedTile<Arithmetic>> tiles)
      : matrix_(matrix), tiles_(tiles) {}

  static size_t row_bytes_of(const Panels& matrix) {
    return matrix.padded_inputs() * sizeof(typename Arithmetic::Input);
  }

  void stage(const Rows& in, const Rows& out, ThreadPool& pool) const {
    pool.for_each(tiles_.size(), [&, this](size_t index, size_t /*worker*/) HWY_ATTR {
      StagedTile<Arithmetic>& tile = tiles_[index];
      const auto [first, count] = share(in.count, index, tiles_.size());
      tile.out = out.slice(first, count);
      tile.inputs.resize(std::max(tile.inputs.size(), kRows * matrix_.padded_inputs()));
      for (size_t row = 0; row < count; ++row)
        Arithmetic::stage(matrix_, {in[first + row], in.width}, {&tile.inputs[row * kChunk]},
                          tile.notes[row]);
    });
  }

  // A task is one block and one panel. The pool gives each thread a run of tasks, so it mostly keeps its
  // block and reads the weights front to back. If a task takes several panels, they lie evenly over its
  // thread's part of the matrix, so that the next task goes on where each of them ends.
  void multiply(size_t rows, ThreadPool& pool) const {
    const size_t row_bytes = row_bytes_of(matrix_);
    const size_t stretches = divide_up(std::min(rows, kLeastBlockRows) * row_bytes, kBlockBytes);
    const size_t blocks = std::min(tiles_.size(), divide_up(rows * row_bytes / stretches, kBlockBytes));
    const size_t at_once = std::max<size_t>(1, (kUnpacksSlowly ? kStreams / 2 : kStreams) / rows);
    const size_t parts = at_once == 1 ? 1 : pool.size();
    const size_t spacing = divide_up(matrix_.panels(), parts * at_once);
    for (size_t stretch = 0; stretch < stretches; ++stretch) {
      const Slice inputs = share(matrix_.padded_inputs() / kChunk, stretch, stretches).times(kChunk);
      pool.for_each(blocks * parts * spacing, [&, this](size_t task, size_t /*worker*/) HWY_ATTR {
        const Slice part = share(matrix_.panels(), task / spacing % parts, parts);
        const size_t first = task % spacing;
        if (first >= part.count) return;
        multiply_block(share(tiles_.size(), task / spacing / parts, blocks),
                       divide_up(part.count - first, spacing),
                       {.panel = part.first + first, .spacing = spacing, .inputs = inputs});
      });
    }
  }

  void multiply_block(Slice tiles, size_t panels, Meeting meeting) const {
    // Or each sum would wait for these at its end.
    for (size_t i = 0; i < panels; ++i) {
      const size_t last = (meeting.panel + i * meeting.spacing + 1) * kPanelWidth - 1;
      __builtin_prefetch(&matrix_.bias[last]);
      if constexpr (requires { matrix_.scales; }) {
        if (!matrix_.scales.empty()) __builtin_prefetch(&matrix_.scales[last]);
      }
    }
    const size_t chunk_bytes = matrix_.panel_bytes / (matrix_.padded_inputs() / kChunk);
    meeting.upcoming = matrix_.panel(meeting.panel + 1) + meeting.inputs.first / kChunk * chunk_bytes;
    if (panels == 1 || kUnpacksSlowly)
      meeting.upcoming_lines = divide_up(chunk_bytes, tiles.count * kCacheLine);
    for (const StagedTile<Arithmetic>& tile : tiles_.subspan(tiles.first, tiles.count)) {
      tile_kernel<Arithmetic>(tile.out.count, panels)(tile, matrix_, meeting);
      meeting.upcoming += meeting.inputs.count / kChunk * meeting.upcoming_lines * kCacheLine;
    }
  }

  const Arithmetic::Matrix& matrix_;
  std::span<StagedTile<Arithmetic>> tiles_;
};

inline void multiply(const Rows& in, const PackedMatrix& matrix, const Rows& out, ThreadPool& pool) {
#if HWY_TARGET == HWY_AVX3
  if (matrix.precision == Element::bf16 && has_avx512_bf16())
    return Product<Bf16InPairs>::run(in, matrix, out, pool);
#endif
  switch (matrix.element) {
    case Element::f32: return Product<Wide<Element::f32>>::run(in, matrix, out, pool);
    case Element::bf16: return Product<Wide<Element::bf16>>::run(in, matrix, out, pool);
    case Element::f16: return Product<Wide<Element::f16>>::run(in, matrix, out, pool);
  }
}

inline void multiply_codes(const Rows& in, const PackedCodes& matrix, const Rows& out, ThreadPool& pool) {
  if (matrix.scheme.code == Code::int4) return Product<Int4>::run(in, matrix, out, pool);
  if (matrix.scheme.code == Code::fp8) return Product<Fp8>::run(in, matrix, out, pool);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  if (has_vnni(kLanes * sizeof(float))) return Product<Int8InFours>::run(in, matrix, out, pool);
  Product<Int8InPairs>::run(in, matrix, out, pool);
#else
  Product<Int8Singly>::run(in, matrix, out, pool);
#endif
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
