#include "engine/cuda/step_planner.h"

#include <algorithm>

namespace assay::cuda {
namespace {

// A block reads all its rows' keys, one tile after another. A row with more than this of its own, as in
// decoding, is better off in a block that runs beside it.
constexpr int32_t kMostKeysToAdd = 2 * kKeysPerTile;

int32_t tile_start(int32_t position) { return position / kKeysPerTile * kKeysPerTile; }
int32_t end_of(const Span& span) { return span.first_position + span.key_count; }

}  // namespace

StepPlanner::StepPlanner(const Step& step, size_t group, bool causal)
    : step_(step),
      rows_per_block_(kQueriesPerBlock / static_cast<int32_t>(group)),
      causal_(causal),
      first_slots_(step.spans.size(), -1) {}

RowPlan StepPlanner::plan_all_rows() {
  RowPlan plan;
  for (const StepRow& row : step_.rows) add_row(row, plan);
  close_block(plan);
  return plan;
}

RowPlan StepPlanner::plan_scored_rows() {
  RowPlan plan;
  int32_t target = 0;
  for (const int32_t row : step_.scored_rows) {
    const auto index = std::ssize(plan.rows);
    add_row(step_.rows[row], plan);
    plan.rows.back().first_target = target;
    while (target < std::ssize(step_.targets) && step_.targets[target].scored_row == index) ++target;
    plan.rows.back().end_target = target;
  }
  close_block(plan);
  return plan;
}

void StepPlanner::add_row(const StepRow& row, RowPlan& plan) {
  if (block_.rows == rows_per_block_ || keys_not_yet_read(row) > kMostKeysToAdd) close_block(plan);
  if (block_.rows == 0)
    block_ = {.first_row = static_cast<int32_t>(plan.rows.size()), .least_position = row.position};
  const int32_t last_key = causal_ ? row.position : end_of(step_.spans[row.span]) - 1;
  plan.rows.push_back(
      {row.token, row.position, last_key, static_cast<int32_t>(row.slot), row.long_rope ? 1 : 0});
  plan.chunks = std::max(plan.chunks, last_key / kKeysPerChunk + 1);
  block_.least_position = std::min(block_.least_position, row.position);
  block_.last_key = std::max(block_.last_key, last_key);

  const uint64_t bit = uint64_t{1} << block_.rows++;
  Readers& own = readers_[row.span];
  own.within |= bit;
  own.last_key = std::max(own.last_key, last_key);
  for (int32_t span = step_.spans[row.span].parent; span != Span::kNoParent;
       span = step_.spans[span].parent) {
    readers_[span].below |= bit;
  }
}

int32_t StepPlanner::keys_not_yet_read(const StepRow& row) const {
  int32_t span = row.span;
  while (span != Span::kNoParent && !readers_.contains(span)) span = step_.spans[span].parent;
  return row.position - (span == Span::kNoParent ? 0 : end_of(step_.spans[span]));
}

void StepPlanner::close_block(RowPlan& plan) {
  if (block_.rows == 0) return;
  block_.first_run = static_cast<int32_t>(plan.runs.size());
  for (const auto& entry : readers_) {
    const Span& span = step_.spans[entry.first];
    const Readers& readers = entry.second;
    const int32_t start = tile_start(span.first_position);
    const auto add_run = [&](uint64_t rows, int32_t first, int32_t end) {
      if (first < end) plan.runs.push_back({rows, first, end, first_slot_of(entry.first) + first - start});
    };
    const int32_t shared_end = readers.below != 0 ? tile_start(end_of(span)) : start;
    add_run(readers.within | readers.below, start, shared_end);
    add_run(readers.within, shared_end, readers.last_key + 1);
  }
  block_.end_run = static_cast<int32_t>(plan.runs.size());
  plan.blocks.push_back(block_);
  block_ = {};
  readers_.clear();
}

// Lists the slots of the span's path, from the start of its first tile to its end.
int32_t StepPlanner::first_slot_of(int32_t span) {
  int32_t& first = first_slots_[span];
  if (first >= 0) return first;
  first = static_cast<int32_t>(slots_.size());
  const int32_t start = tile_start(step_.spans[span].first_position);
  slots_.resize(first + end_of(step_.spans[span]) - start);
  for (; span != Span::kNoParent && end_of(step_.spans[span]) > start; span = step_.spans[span].parent) {
    const Span& part = step_.spans[span];
    for (int32_t position = std::max(start, part.first_position); position < end_of(part); ++position) {
      slots_[first + position - start] =
          static_cast<int32_t>(step_.key_slots[part.first_key + position - part.first_position]);
    }
  }
  return first;
}

}  // namespace assay::cuda
