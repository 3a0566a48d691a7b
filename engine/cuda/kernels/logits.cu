// The log-softmax, arg-max and gather, so that a few numbers for each row are all that leaves the device.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

ASSAY_KERNEL(kStreamThreads)
void cap_kernel(float cap, DeviceRows logits) {
  const int column = (block_index().y * kStreamThreads + thread_index()) * kPack;
  if (column >= logits.stride) return;
  float* z = row_of<float>(logits, block_index().x) + column;
  Floats pack = load(z);
  ASSAY_UNROLL
  for (float& logit : pack.at) logit = cap * tanhf(logit / cap);
  store(pack, z);
}

ASSAY_KERNEL(kMostRowThreads)
void logits_kernel(const PlannedRow* rows, DeviceRows logits, int first_token, const Token* targets,
                   Softmax* softmaxes, float* target_logits) {
  const int row = block_index().x;
  const float* z = row_of<float>(logits, row);
  const int step = thread_count() * kPack;

  float own = -kInfinity;
  int likeliest = 0;
  for (int column = thread_index() * kPack; column < logits.width; column += step) {
    const Floats pack = load(z + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) {
      if (column + i < logits.width && pack.at[i] > own) {
        own = pack.at[i];
        likeliest = column + i;
      }
    }
  }
  const float largest = reduce_block(own, Largest(), 0);
  likeliest = reduce_block(own == largest ? likeliest : logits.width, Least(), 1);

  float sum = 0;
  for (int column = thread_index() * kPack; column < logits.width; column += step) {
    const Floats pack = load(z + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) {
      if (column + i < logits.width) sum += expf(pack.at[i] - largest);
    }
  }
  sum = reduce_block(sum, Sum(), 2);
  if (thread_index() == 0) softmaxes[row] = {largest, logf(sum), first_token + likeliest};

  for (int target = rows[row].first_target + thread_index(); target < rows[row].end_target;
       target += thread_count()) {
    const int column = targets[target] - first_token;
    target_logits[target] = column >= 0 && column < logits.width ? z[column] : 0;
  }
}

}  // namespace

void cap_logits(float cap, const DeviceRows& logits, cudaStream_t stream) {
  launch("capping logits", cap_kernel, blocks_along_rows(logits, stream), cap, logits);
}

void read_logits(const PlannedRow* rows, const DeviceRows& logits, int first_token, const Token* targets,
                 Softmax* softmaxes, float* target_logits, cudaStream_t stream) {
  launch("reading logits", logits_kernel,
         block_per_row(logits.count, logits.stride / kPack, stream, 3 * kReductionBytes), rows, logits,
         first_token, targets, softmaxes, target_logits);
}

}  // namespace assay::cuda
