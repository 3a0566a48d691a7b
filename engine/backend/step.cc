#include "engine/backend/step.h"

#include <cmath>

namespace assay {
namespace {

Softmax merge_row(const std::vector<ShardResult>& shards, size_t row) {
  Softmax whole = shards.front().softmaxes[row];
  for (const ShardResult& shard : shards) {
    if (shard.softmaxes[row].max > whole.max) whole = shard.softmaxes[row];
  }
  double sum = 0;
  for (const ShardResult& shard : shards) {
    const Softmax& part = shard.softmaxes[row];
    sum += std::exp(static_cast<double>(part.max) - whole.max + part.log_sum);
  }
  whole.log_sum = static_cast<float>(std::log(sum));
  return whole;
}

}  // namespace

StepResult merge_shards(const Step& step, const std::vector<ShardResult>& shards) {
  StepResult result;
  std::vector<Softmax> rows;
  for (size_t row = 0; row < step.scored_rows.size(); ++row) {
    result.likeliest.push_back(rows.emplace_back(merge_row(shards, row)).likeliest);
  }
  for (size_t target = 0; target < step.targets.size(); ++target) {
    float logit = 0;
    for (const ShardResult& shard : shards) logit += shard.target_logits[target];
    const Softmax& row = rows[step.targets[target].scored_row];
    result.log_probabilities.push_back((logit - row.max) - row.log_sum);
  }
  return result;
}

}  // namespace assay
