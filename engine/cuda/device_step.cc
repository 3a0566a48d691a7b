#include "engine/cuda/device_step.h"

#include <bit>

#include "engine/cuda/products.h"

namespace assay::cuda {

DeviceStep::DeviceStep(const Architecture& architecture, size_t batch_tokens, cudaStream_t stream)
    : vocabulary_(architecture.vocabulary),
      group_(architecture.attention.group),
      causal_(architecture.causal),
      stream_(stream),
      all_(batch_tokens),
      scored_(batch_tokens),
      scored_indices_(batch_tokens),
      slots_(2 * (architecture.window + kKeysPerTile * batch_tokens)),
      targets_(8 * batch_tokens + 1024),
      softmaxes_(batch_tokens),
      target_logits_(8 * batch_tokens + 1024),
      draws_(8 * batch_tokens + 1024),
      drawn_(8 * batch_tokens + 1024) {}

bool DeviceStep::send(const Step& step) {
  all_are_scored_ = step.scored_rows.size() == step.rows.size();
  one_token_ = all_are_scored_ && step.rows.size() <= kFewRows && step.shown_rows.empty();
  shown_rows_ = step.shown_rows;
  if (shown_rows_.size() > room_to_show_) {
    room_to_show_ = std::bit_ceil(shown_rows_.size());
    shown_logits_ = allocate_pinned(room_to_show_ * vocabulary_ * sizeof(float));
  }
  target_count_ = step.targets.size();
  std::vector<Token> targets(target_count_);
  for (size_t i = 0; i < target_count_; ++i) targets[i] = step.targets[i].token;

  StepPlanner planner(step, group_, causal_);
  bool moved = send(planner.plan_scored_rows(), scored_);
  if (!all_are_scored_) {
    moved |= send(planner.plan_all_rows(), all_);
    moved |= scored_indices_.send(step.scored_rows, stream_);
  }
  moved |= slots_.send(planner.slots(), stream_);
  moved |= targets_.send(targets, stream_);
  moved |= target_logits_.reserve(target_count_);
  planned_draws_ = step.draws;
  moved |= draws_.send(step.draws, stream_);
  moved |= drawn_.reserve(step.draws.size());
  return moved;
}

bool DeviceStep::send(RowPlan plan, Rows& to) {
  if (one_token_) plan.blocks.resize(plan.rows.size());  // the extra ones end at once
  to.count = static_cast<int>(plan.rows.size());
  to.block_count = static_cast<int>(plan.blocks.size());
  // Few rows leave most of the GPU idle unless their keys are shared out. A power of two keeps the graphs
  // few.
  const size_t splits = std::bit_ceil(static_cast<size_t>(plan.chunks));
  const bool split = to.count <= kFewRows && splits > 1 && to.count * splits <= kMostPartials;
  to.splits = split ? static_cast<int>(splits) : 0;

  bool moved = to.rows.send(plan.rows, stream_);
  moved |= to.blocks.send(plan.blocks, stream_);
  moved |= to.runs.send(plan.runs, stream_);
  return moved;
}

void DeviceStep::fetch_shown(const DeviceRows& logits, int first_row) {
  const size_t bytes = vocabulary_ * sizeof(float);
  for (size_t i = 0; i < shown_rows_.size(); ++i) {
    const int row = shown_rows_[i] - first_row;
    if (row >= 0 && row < logits.count)
      copy(shown_logits_.get() + i * bytes, logits.slice(row, 1).data, bytes, stream_);
  }
}

void DeviceStep::fetch_result() {
  softmaxes_.fetch(scored_.count, stream_);
  target_logits_.fetch(target_count_, stream_);
  drawn_.fetch(planned_draws_.size(), stream_);
}

ShardResult DeviceStep::result() const {
  const auto* shown = reinterpret_cast<const float*>(shown_logits_.get());
  return {softmaxes_.fetched(scored_.count),
          target_logits_.fetched(target_count_),
          drawn_.fetched(planned_draws_.size()),
          {shown, shown + shown_rows_.size() * vocabulary_}};
}

}  // namespace assay::cuda
