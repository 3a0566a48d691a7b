// The matrix product. Each output is one chain of multiply-adds over the inputs in order, starting from its
// bias, in a lane of its own. Tiles, blocks and threads decide only when that chain is run, so they cannot
// change it.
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

#include "engine/cpu/kernels.h"
#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

constexpr size_t kPanelWidth = 2 * kLanes;
// Two accumulators a row, which leaves registers for the two vectors of weights, an input and a mask.
constexpr size_t kTileRows = kRegisters == 32 ? 12 : 6;
// A block of the input is at most 288 KB, and stays in L2 while the panels stream past it.
constexpr size_t kBlockRows = 96;
constexpr size_t kBlockInputs = 768;
// The block is copied to rows this far apart. A constant lets one register address a whole tile.
constexpr size_t kBlockStride = kBlockInputs + kCacheLine / sizeof(float);
// Bounds the partial sums that a task comes back to for each block of inputs.
constexpr size_t kMostPanelsPerTask = 24;

// A few rows times one panel, over a block of inputs.
struct Tile {
  const float* in;
  const std::byte* weights;
  size_t inputs;
  const float* start;  // the bias with stride 0, or the sums so far
  size_t start_stride;
  float* out;
  size_t out_stride;
  // Weights that will be needed next. The tiles of a block each fetch a share, so memory is never waited for.
  const std::byte* upcoming;
  size_t upcoming_step;
};

template <Element kElement>
HWY_INLINE void load_weights(const std::byte* from, Vector& low, Vector& high) {
  if constexpr (kElement == Element::bf16) {
    const auto pairs = hn::LoadU(kWords, reinterpret_cast<const uint32_t*>(from));
    low = hn::BitCast(kFloats, hn::ShiftLeft<16>(pairs));
    high = hn::BitCast(kFloats, hn::And(pairs, hn::Set(kWords, 0xFFFF0000)));
  } else if constexpr (kElement == Element::f16) {
    constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
    const auto* halves = reinterpret_cast<const hwy::float16_t*>(from);
    low = hn::PromoteTo(kFloats, hn::LoadU(kHalves, halves));
    high = hn::PromoteTo(kFloats, hn::LoadU(kHalves, halves + kLanes));
  } else {
    low = load(reinterpret_cast<const float*>(from));
    high = load(reinterpret_cast<const float*>(from) + kLanes);
  }
}

template <Element kElement, size_t kRows>
HWY_INLINE void add_input(Vector (&sums)[kRows][2], const float* in, const std::byte* weights) {
  Vector low;
  Vector high;
  load_weights<kElement>(weights, low, high);
  ASSAY_UNROLLED
  for (size_t row = 0; row < kRows; ++row) {
    const Vector input = splat(in[row * kBlockStride]);
    sums[row][0] = hn::MulAdd(input, low, sums[row][0]);
    sums[row][1] = hn::MulAdd(input, high, sums[row][1]);
  }
}

// `kLines` is how many cache lines it fetches for every four inputs.
template <Element kElement, size_t kLines, size_t kRows>
void multiply_tile(const Tile& tile) {
  Vector sums[kRows][2];
  ASSAY_UNROLLED
  for (size_t row = 0; row < kRows; ++row) {
    sums[row][0] = load(tile.start + row * tile.start_stride);
    sums[row][1] = load(tile.start + row * tile.start_stride + kLanes);
  }
  // The processor can issue few more instructions than the multiply-adds themselves, so the loop's own are
  // shared among four inputs.
  constexpr size_t kUnroll = 4;
  constexpr size_t kBytesPerInput = kPanelWidth * size_of(kElement);
  size_t input = 0;
  for (; input + kUnroll <= tile.inputs; input += kUnroll) {
    ASSAY_UNROLLED
    for (size_t line = 0; line < kLines; ++line)
      __builtin_prefetch(tile.upcoming + input * tile.upcoming_step + line * kCacheLine, 0, 2);
    ASSAY_UNROLLED
    for (size_t i = 0; i < kUnroll; ++i) {
      add_input<kElement>(sums, tile.in + input + i, tile.weights + (input + i) * kBytesPerInput);
    }
  }
  for (; input < tile.inputs; ++input)
    add_input<kElement>(sums, tile.in + input, tile.weights + input * kBytesPerInput);

  float* const out = tile.out;
  const size_t out_stride = tile.out_stride;
  ASSAY_UNROLLED
  for (size_t row = 0; row < kRows; ++row) {
    store(sums[row][0], out + row * out_stride);
    store(sums[row][1], out + row * out_stride + kLanes);
  }
}

using TileKernels = std::array<void (*)(const Tile&), kTileRows>;  // for 1, 2, ... rows

template <Element kElement, size_t kLines, size_t... kIndex>
constexpr TileKernels tile_kernels(std::index_sequence<kIndex...> /*rows*/) {
  return {multiply_tile<kElement, kLines, kIndex + 1>...};
}

// With few tiles in a block, each has a large share of the next weights to fetch.
template <Element kElement>
const TileKernels& tile_kernels(size_t tiles) {
  constexpr size_t kAllLines = divide_up(4 * kPanelWidth * size_of(kElement), kCacheLine);
  constexpr std::make_index_sequence<kTileRows> kRows;
  static constexpr TileKernels kFew = tile_kernels<kElement, kAllLines>(kRows);
  static constexpr TileKernels kMany = tile_kernels<kElement, 1>(kRows);
  return tiles < kAllLines ? kFew : kMany;
}

inline const TileKernels& tile_kernels(Element element, size_t tiles) {
  if (element == Element::f32) return tile_kernels<Element::f32>(tiles);
  return element == Element::bf16 ? tile_kernels<Element::bf16>(tiles) : tile_kernels<Element::f16>(tiles);
}

inline Slice share(size_t total, size_t index, size_t shares) {
  return {total * index / shares, total * (index + 1) / shares - total * index / shares};
}

// One block of rows times a run of panels.
inline void multiply_block(const Rows& in, const PackedMatrix& matrix, size_t first_panel, size_t end_panel,
                           const Rows& out) {
  thread_local std::vector<float> block(kBlockRows * kBlockStride);

  const size_t bytes_per_input = kPanelWidth * size_of(matrix.element);
  const auto weights_at = [&](size_t panel, size_t input) {
    return matrix.data + (panel * matrix.inputs + input) * bytes_per_input;
  };
  const size_t tiles = divide_up(in.count, kTileRows);
  const TileKernels& by_rows = tile_kernels(matrix.element, tiles);
  const size_t upcoming_step = divide_up(bytes_per_input, tiles);

  for (size_t input = 0; input < matrix.inputs; input += kBlockInputs) {
    const size_t inputs = std::min(kBlockInputs, matrix.inputs - input);
    for (size_t row = 0; row < in.count; ++row)
      std::copy_n(in[row] + input, inputs, &block[row * kBlockStride]);
    for (size_t panel = first_panel; panel < end_panel; ++panel) {
      const size_t column = panel * kPanelWidth;
      const std::byte* upcoming =
          panel + 1 < end_panel ? weights_at(panel + 1, input) : weights_at(first_panel, input + inputs);
      for (size_t tile = 0; tile < tiles; ++tile) {
        const auto [row, rows] = share(in.count, tile, tiles);
        by_rows[rows - 1]({.in = &block[row * kBlockStride],
                           .weights = weights_at(panel, input),
                           .inputs = inputs,
                           .start = (input == 0 ? matrix.bias.data() : out[row]) + column,
                           .start_stride = input == 0 ? 0 : out.stride,
                           .out = out[row] + column,
                           .out_stride = out.stride,
                           .upcoming = upcoming + tile * inputs * upcoming_step,
                           .upcoming_step = upcoming_step});
      }
    }
  }
}

// Equal tasks, and as many for each thread, so that all finish together.
inline size_t runs_of_panels(size_t panels, const ThreadPool& pool) {
  return std::min(panels, round_up(divide_up(panels, kMostPanelsPerTask), pool.size()));
}

inline void multiply(const Rows& in, const PackedMatrix& matrix, const Rows& out, ThreadPool& pool) {
  const size_t blocks = divide_up(in.count, kBlockRows);
  const size_t runs = runs_of_panels(matrix.panels(), pool);
  pool.for_each(blocks * runs, [&](size_t task, size_t /*worker*/) {
    const auto [row, rows] = share(in.count, task / runs, blocks);
    const auto [panel, panels] = share(matrix.panels(), task % runs, runs);
    multiply_block(in.slice(row, rows), matrix, panel, panel + panels, out.slice(row, rows));
  });
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
