#include "engine/backend/step.h"

#include <algorithm>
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

std::span<const Draw> draws_after(std::span<const Draw> draws, size_t first_row, size_t rows) {
  const auto from = [&](size_t row) {
    return std::ranges::lower_bound(draws, static_cast<int32_t>(row), {}, &Draw::scored_row);
  };
  return {from(first_row), from(first_row + rows)};
}

StepResult merge_shards(const Step& step, const std::vector<ShardResult>& shards) {
  StepResult result;
  std::vector<Softmax> rows(step.scored_rows.size());
  for (size_t row = 0; row < rows.size(); ++row) rows[row] = merge_row(shards, row);
  for (size_t target = 0; target < step.targets.size(); ++target) {
    float logit = 0;
    for (const ShardResult& shard : shards) logit += shard.target_logits[target];
    const Softmax& row = rows[step.targets[target].scored_row];
    result.log_probabilities.push_back((logit - row.max) - row.log_sum);
    result.chosen.push_back(row.likeliest);
    result.highest.push_back(-row.log_sum);
  }
  for (size_t i = 0; i < step.draws.size(); ++i)
    result.chosen[step.draws[i].target] = shards.front().drawn[i];
  return result;
}

}  // namespace assay
