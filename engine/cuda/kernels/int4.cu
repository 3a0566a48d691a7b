// The product with packed int4 weights, which widen in registers.
//
// The warps of a block share the same outputs and rows, take turns at the inputs, and add their sums in their
// order. That keeps the GPU busy even with one row. The size of a block's tile follows the batch, but no
// sum's order does. The tensor cores get `code - zero`, which is exact, and the scales are applied in fp32.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

constexpr int kWarps = 8;
constexpr int kThreads = kWarps * kWarp;
constexpr int kRowsPerTile = 8;
// Padded so that a warp's stores fall in different banks.
using PanelSums = float[kPanelOutputs + 4];

template <class To, class From>
ASSAY_DEVICE To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

// A lane's share of a panel for one step.
struct LaneWeights {
  LaneCodes codes;
  uint32_t scales[2];  // by half
  uint32_t zeros[2];
};

// A lane's 8 inputs of one row for half a step.
template <class T>
struct alignas(16) LaneInputs {
  uint32_t words[sizeof(Pack<T>) / 4];
};

// Two codes, from the low bits of each half of the word, less their zero point. Each is set into the last
// places of a power of two, which the subtraction takes away again.
template <class T>
ASSAY_DEVICE uint32_t widen_pair(uint32_t word, uint32_t zero) {
  constexpr bool kIsHalf = std::is_same_v<T, __half>;
  using Pair = std::conditional_t<kIsHalf, __half2, __nv_bfloat162>;
  constexpr uint32_t kPowers = kIsHalf ? 0x64006400 : 0x43004300;  // 1024 or 128
  return bits_as<uint32_t>(
      __hsub2(bits_as<Pair>((word & 0x000F000F) | kPowers), bits_as<Pair>(zero * 0x10001 | kPowers)));
}

// Half a step of a panel, ready to meet any number of rows.
template <class T>
struct HalfStep {
  uint32_t pairs[2][4];

  ASSAY_DEVICE HalfStep(const uint32_t (&words)[2], uint32_t zeros) {
    ASSAY_UNROLL
    for (int i = 0; i < 8; ++i)
      pairs[i / 4][i % 4] = widen_pair<T>(words[i / 4] >> (i % 4 * 4), zeros >> (i % 2 * 8) & 15);
  }

  // The tensor cores number the inputs otherwise than `LaneCodes` does, but alike on both sides.
  ASSAY_DEVICE void add(float (&sums)[4], const LaneInputs<T>& x) const {
    multiply_add<T>(sums, pairs[0], x.words[0], x.words[1]);
    multiply_add<T>(sums, pairs[1], x.words[2], x.words[3]);
  }
};

// Without tensor cores, which would round to tf32. The sums end up in the lanes where those leave them.
template <>
struct HalfStep<float> {
  float weights[2][kPack];

  ASSAY_DEVICE HalfStep(const uint32_t (&words)[2], uint32_t zeros) {
    ASSAY_UNROLL
    for (int i = 0; i < 2 * kPack; ++i) {
      const auto code = static_cast<int>(words[i % kPack / 4] >> bit_of(i % kPack, i / kPack) & 15);
      weights[i / kPack][i % kPack] =
          static_cast<float>(code - static_cast<int>(zeros >> (i / kPack * 8) & 15));
    }
  }

  ASSAY_DEVICE void add(float (&sums)[4], const LaneInputs<float>& x) const {
    const int lane = thread_index() % kWarp;
    ASSAY_UNROLL
    for (int row = 0; row < kRowsPerTile; ++row) {
      float dots[2] = {};
      ASSAY_UNROLL
      for (int i = 0; i < kPack; ++i) {
        const auto input = bits_as<float>(from_lane(x.words[i], row * 4 + lane % 4));
        dots[0] = fmaf(weights[0][i], input, dots[0]);
        dots[1] = fmaf(weights[1][i], input, dots[1]);
      }
      ASSAY_UNROLL
      for (int output = 0; output < 2; ++output) {
        const float dot = reduce_lanes<4>(dots[output], Sum());
        if (row / 2 == lane % 4) sums[2 * output + row % 2] += dot;
      }
    }
  }
};

template <class T, int kPanels, int kTiles>
class BlockProduct {
 public:
  static constexpr int kRows = kTiles * kRowsPerTile;
  using Shared = PanelSums[kWarps][kRows];

  ASSAY_DEVICE BlockProduct(const DeviceRows& in, const Int4Matrix& matrix) : in_(in), matrix_(matrix) {}

  ASSAY_DEVICE void run(const DeviceRows& out) {
    const int steps = matrix_.inputs / kStepInputs;
    LaneWeights next[kPanels];
    fetch(next, min(warp(), steps - 1));
    for (int step = warp(); step < steps; step += kWarps) {
      LaneWeights weights[kPanels];
      ASSAY_UNROLL
      for (int panel = 0; panel < kPanels; ++panel) weights[panel] = next[panel];
      if (step + kWarps < steps) fetch(next, step + kWarps);
      ASSAY_UNROLL
      for (int half = 0; half < 2; ++half) add_half(weights, step, half);
    }
    ASSAY_UNROLL
    for (int panel = 0; panel < kPanels; ++panel) {
      if (panel > 0) sync_block();
      share_sums(panel);
      sync_block();
      write_panel(panel, out);
    }
  }

 private:
  ASSAY_DEVICE static int warp() { return thread_index() / kWarp; }
  ASSAY_DEVICE static int lane() { return thread_index() % kWarp; }
  ASSAY_DEVICE static int first_panel() { return block_index().x * kPanels; }
  ASSAY_DEVICE static int first_row() { return block_index().y * kRows; }

  ASSAY_DEVICE void fetch(LaneWeights (&weights)[kPanels], int step) const {
    // A group is 32, 64 or 128, so a shift can do the dividing.
    const int shift = 5 + matrix_.group / 64;
    const int input = first_panel() / kBandPanels * matrix_.inputs + step * kStepInputs;  // through all bands
    const int first = first_panel() % kBandPanels;
    ASSAY_UNROLL
    for (int i = 0; i < kPanels; ++i) {
      weights[i].codes = matrix_.steps[input / kStepInputs].lanes[first + i][lane()];
      ASSAY_UNROLL
      for (int half = 0; half < 2; ++half) {
        const BandGroup& group = matrix_.groups[(input + half * kHalfInputs) >> shift];
        weights[i].scales[half] = group.scales[first + i][lane() / 4];
        weights[i].zeros[half] = group.zeros[first + i][lane() / 4];
      }
    }
  }

  // Places beyond the last row repeat it, and are not written.
  ASSAY_DEVICE void add_half(const LaneWeights (&weights)[kPanels], int step, int half) {
    LaneInputs<T> inputs[kTiles];
    ASSAY_UNROLL
    for (int tile = 0; tile < kTiles; ++tile) {
      const T* row = row_of<T>(in_, min(first_row() + tile * kRowsPerTile + lane() / 4, in_.count - 1));
      inputs[tile] =
          reinterpret_cast<const LaneInputs<T>*>(row + step * kStepInputs + half * kHalfInputs)[lane() % 4];
    }
    ASSAY_UNROLL
    for (int panel = 0; panel < kPanels; ++panel) {
      const HalfStep<T> widened(weights[panel].codes.words[half], weights[panel].zeros[half]);
      const auto scales = bits_as<__half2>(weights[panel].scales[half]);
      ASSAY_UNROLL
      for (int tile = 0; tile < kTiles; ++tile) {
        float part[4] = {};
        widened.add(part, inputs[tile]);
        ASSAY_UNROLL
        for (int i = 0; i < 4; ++i)
          sums_[panel][tile][i] =
              fmaf(part[i], static_cast<float>(i < 2 ? scales.x : scales.y), sums_[panel][tile][i]);
      }
    }
  }

  ASSAY_DEVICE void share_sums(int panel) const {
    PanelSums* rows = (*shared_memory<Shared>())[warp()];
    ASSAY_UNROLL
    for (int tile = 0; tile < kTiles; ++tile) {
      ASSAY_UNROLL
      for (int i = 0; i < 4; ++i)
        rows[tile * kRowsPerTile + lane() % 4 * 2 + i % 2][lane() / 4 + i / 2 * 8] = sums_[panel][tile][i];
    }
  }

  ASSAY_DEVICE void write_panel(int panel, const DeviceRows& out) const {
    const int place = thread_index() % kPanelOutputs;
    const int output = (first_panel() + panel) * kPanelOutputs + place;
    const int rows = output < out.stride ? min(kRows, in_.count - first_row()) : 0;
    for (int row = thread_index() / kPanelOutputs; row < rows; row += kThreads / kPanelOutputs) {
      float sum = 0;
      ASSAY_UNROLL
      for (const auto& part : *shared_memory<Shared>()) sum += part[row][place];
      row_of<T>(out, first_row() + row)[output] = static_cast<T>(sum + matrix_.bias[output]);
    }
  }

  const DeviceRows& in_;
  const Int4Matrix& matrix_;
  float sums_[kPanels][kTiles][4] = {};
};

// Left to itself, ptxas spills a register of the fp32 form to fit one more block.
template <class T, int kPanels, int kTiles>
ASSAY_KERNEL(kThreads, std::is_same_v<T, float> ? 1 : 0)
void int4_kernel(DeviceRows in, Int4Matrix matrix, DeviceRows out) {
  BlockProduct<T, kPanels, kTiles>(in, matrix).run(out);
}

template <class T, int kPanels, int kTiles>
void multiply_in_tiles(const DeviceRows& in, const Int4Matrix& matrix, const DeviceRows& out,
                       cudaStream_t stream) {
  using Block = BlockProduct<T, kPanels, kTiles>;
  static_assert(kBandPanels % kPanels == 0);
  const dim3 blocks(divide_up(out.stride, size_t{kPanels} * kPanelOutputs),
                    divide_up(in.count, Block::kRows));
  launch("multiplying", int4_kernel<T, kPanels, kTiles>,
         {blocks, kThreads, sizeof(typename Block::Shared), stream}, in, matrix, out);
}

}  // namespace

void multiply_int4(const DeviceRows& in, const Int4Matrix& matrix, const DeviceRows& out,
                   cudaStream_t stream) {
  if (in.count == 0) return;
  with_type(out.element, [&](auto type) {
    using T = decltype(type);
    if constexpr (!std::is_same_v<T, float>) {
      if (in.count > 64) return multiply_in_tiles<T, 2, 8>(in, matrix, out, stream);
      if (in.count > kRowsPerTile) return multiply_in_tiles<T, 2, 4>(in, matrix, out, stream);
    }
    multiply_in_tiles<T, 1, 1>(in, matrix, out, stream);
  });
}

}  // namespace assay::cuda
