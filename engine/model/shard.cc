#include "engine/model/shard.h"

#include "base/arithmetic.h"

namespace assay {
namespace {

// Cut at multiples of the unit where that leaves every rank something.
Slice share_of(size_t total, size_t rank, size_t ranks, size_t unit = 1) {
  if (total < ranks * unit) unit = 1;
  const auto start = [&](size_t index) {
    return index == ranks ? total : divide_up(total / unit * index, ranks) * unit;
  };
  return {start(rank), start(rank + 1) - start(rank)};
}

// Keeps the run of each part.
void keep_outputs(MatrixSource& matrix, Slice run) {
  for (TensorView& part : matrix.parts) part = part.slice_rows(run.first, run.count);
  for (TensorView& bias : matrix.biases) bias = bias.slice_rows(run.first, run.count);
  if (matrix.narrowing) matrix.narrowing->rows = run;
}

// The ranks' products will be added up, so only one may have the bias.
void keep_inputs(MatrixSource& matrix, Slice run, size_t rank) {
  for (TensorView& part : matrix.parts)
    part = part.transposed().slice_rows(run.first, run.count).transposed();
  if (matrix.narrowing) matrix.narrowing->inputs = run;
  if (matrix.input_coding && matrix.input_coding->run != 0)
    matrix.input_coding->lead = run.first % matrix.input_coding->run;
  if (rank > 0) matrix.biases.clear();
}

}  // namespace

size_t most_ranks(const Architecture& architecture) {
  return std::min({architecture.attention.heads, architecture.mlp, architecture.vocabulary});
}

Shard shard_of(const Shard& whole, size_t rank, size_t ranks) {
  // Whole tiles for the matrix kernels of every device.
  constexpr size_t kUnit = 64;
  const AttentionShape& shape = whole.architecture.attention;
  const Slice heads = share_of(shape.heads, rank, ranks);
  const size_t first_kv_head = heads.first / shape.group;
  const Slice kv_heads = {first_kv_head, divide_up(heads.first + heads.count, shape.group) - first_kv_head};
  const Slice mlp = share_of(whole.architecture.mlp, rank, ranks, kUnit);
  const Slice tokens = share_of(whole.architecture.vocabulary, rank, ranks, kUnit);

  Shard shard = whole;
  shard.architecture.attention = {heads.count, kv_heads.count, shape.head_size, shape.group,
                                  heads.first % shape.group};
  shard.architecture.mlp = mlp.count;
  shard.architecture.vocabulary = tokens.count;
  shard.architecture.first_token = tokens.first;
  shard.architecture.tokens_after = whole.architecture.vocabulary - tokens.first - tokens.count;

  WeightSources& weights = shard.weights;
  keep_outputs(weights.embedding, tokens);
  if (weights.head) keep_outputs(*weights.head, tokens);
  if (rank > 0) weights.positions.reset();
  for (auto& layer : weights.layers) {
    keep_outputs(layer.query, heads.times(shape.head_size));
    keep_outputs(layer.key_value, kv_heads.times(shape.head_size));
    keep_inputs(layer.attention_out, heads.times(shape.head_size), rank);
    keep_outputs(layer.mlp_in, mlp);
    keep_inputs(layer.mlp_out, mlp, rank);
  }
  return shard;
}

}  // namespace assay
