// How int4 weights lie on the device: in the order in which the lanes of a warp hand them to the tensor
// cores.
#pragma once

#include <cstdint>

namespace assay::cuda {

// A matrix is a whole number of bands of outputs, and a band is two panels.
constexpr int kPanelOutputs = 16;
constexpr int kBandPanels = 2;
constexpr int kBandOutputs = kBandPanels * kPanelOutputs;
// It is read this many inputs at a time, in two halves, each of which lies in one group.
constexpr int kStepInputs = 64;
constexpr int kHalfInputs = kStepInputs / 2;

// Lane l has outputs l / 4 and 8 more, and of each half the 8 inputs from 8 (l % 4) on: a word for every 4.
struct alignas(16) LaneCodes {
  uint32_t words[2][2];  // [half][4 inputs]
};

struct BandStep {
  LaneCodes lanes[kBandPanels][32];
};

// Where in its word an input's code starts, for a lane's first or second output. A shift and a mask then give
// two neighbours in the halves of a register.
constexpr int bit_of(int input, int output) { return input % 2 * 16 + input % 4 / 2 * 8 + output * 4; }

// Each holds those of a lane's two outputs, the first in its low half.
struct BandGroup {
  uint32_t scales[kBandPanels][8];  // fp16
  uint16_t zeros[kBandPanels][8];
};

struct Int4Matrix {
  const BandStep* steps = nullptr;    // [band][step]
  const BandGroup* groups = nullptr;  // [band][group]
  const float* bias = nullptr;
  int inputs = 0;
  int group = 0;
};

}  // namespace assay::cuda
