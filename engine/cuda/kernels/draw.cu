// Sampling, a block for each draw. Top-k and top-p find their borders by bisection, which needs no sort and
// no scratch memory.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

ASSAY_KERNEL(kMostRowThreads)
void spread_kernel(const Draw* draws, DeviceRows logits, int first_row, int first_token, DeviceRows whole) {
  const float* own = row_of<float>(logits, draws[block_index().x].scored_row - first_row);
  for (int token = thread_index(); token < whole.stride; token += thread_count()) {
    const int column = token - first_token;
    row_of<float>(whole, block_index().x)[token] = column >= 0 && column < logits.width ? own[column] : 0;
  }
}

// A row of logits, which it turns into weights. A thread only ever touches its own packs.
class Race {
 public:
  ASSAY_DEVICE Race(const DeviceRows& whole, float temperature)
      : row_(row_of<float>(whole, block_index().x)), width_(whole.width) {
    float largest = -kInfinity;
    for_each([&](int /*token*/, float logit) { largest = fmaxf(largest, logit); });
    largest = reduce(largest, Largest());
    for_each([&](int token, float logit) { row_[token] = expf((logit - largest) / temperature); });
  }

  // The number, or the total weight, of the tokens that weigh at least so much.
  ASSAY_DEVICE float measure(float least, bool by_weight) {
    float sum = 0;
    for_each([&](int /*token*/, float weight) { sum += weight < least ? 0 : by_weight ? weight : 1; });
    return reduce(sum, Sum());
  }

  // The highest border that keeps that much. Floats from 0 to 1 have 30 bits, and are in the order of them.
  ASSAY_DEVICE float border(float wanted, bool by_weight) {
    uint32_t bits = 0;
    for (uint32_t bit = 1 << 29; bit > 0; bit /= 2) {
      if (measure(float_of(bits | bit), by_weight) >= wanted) bits |= bit;
    }
    return float_of(bits);
  }

  ASSAY_DEVICE int winner(float least, uint64_t key) {
    float best = 0;
    int own = 0;
    for_each([&](int token, float weight) {
      const float speed = weight < least ? 0 : weight / -log1pf(-uniform_for(key, token));
      if (speed > best) {
        best = speed;
        own = token;
      }
    });
    return reduce(best == reduce(best, Largest()) ? own : width_, Least());
  }

 private:
  ASSAY_DEVICE static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  template <class Action>
  ASSAY_DEVICE void for_each(const Action& action) const {
    for (int column = thread_index() * kPack; column < width_; column += thread_count() * kPack) {
      const Floats pack = load(row_ + column);
      ASSAY_UNROLL
      for (int i = 0; i < kPack; ++i) {
        if (column + i < width_) action(column + i, pack.at[i]);
      }
    }
  }

  // Two places in turn are enough: the barrier of one reduction lies between the reads of the last and the
  // writes of the next.
  template <class T, class Operation>
  ASSAY_DEVICE T reduce(T value, Operation operation) {
    turn_ ^= 1;
    return reduce_block(value, operation, turn_);
  }

  float* row_;
  int width_;
  int turn_ = 0;
};

ASSAY_KERNEL(kMostRowThreads)
void draw_kernel(const Draw* draws, DeviceRows whole, Token* drawn) {
  const Draw draw = draws[block_index().x];
  Race race(whole, draw.temperature);
  float least = draw.top_k > 0 ? race.border(static_cast<float>(draw.top_k), false) : 0;
  if (draw.top_p < 1) least = race.border(draw.top_p * race.measure(least, true), true);
  const int winner = race.winner(least, draw.key);
  if (thread_index() == 0) drawn[block_index().x] = winner;
}

}  // namespace

void spread_logits(const Draw* draws, const DeviceRows& logits, int first_row, int first_token,
                   const DeviceRows& whole, cudaStream_t stream) {
  launch("sampling", spread_kernel, block_per_row(whole.count, whole.stride, stream), draws, logits,
         first_row, first_token, whole);
}

void draw_tokens(const Draw* draws, const DeviceRows& whole, Token* drawn, cudaStream_t stream) {
  launch("sampling", draw_kernel,
         block_per_row(whole.count, whole.stride / kPack, stream, 2 * kReductionBytes), draws, whole, drawn);
}

}  // namespace assay::cuda
