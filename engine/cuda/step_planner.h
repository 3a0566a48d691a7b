#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/cuda/kernels/plan.h"

namespace assay::cuda {

// Some of a step's rows, and the keys that they attend to.
struct RowPlan {
  std::vector<PlannedRow> rows;
  std::vector<QueryBlock> blocks;
  std::vector<KeyRun> runs;
  int chunks = 0;  // of keys, in the longest context
};

// Restates a step's tree in whole tiles of keys. A tile belongs to the span in which it ends, or in which its
// query stands, and takes its first keys from the spans above. So tiles that lie wholly in a shared prefix
// are shared, and the one at a fork is not.
class StepPlanner {
 public:
  // `group` query heads read each KV head.
  StepPlanner(const Step& step, size_t group, bool causal);

  RowPlan plan_all_rows();
  RowPlan plan_scored_rows();

  // What the runs of both plans point into.
  const std::vector<int32_t>& slots() const { return slots_; }

 private:
  // Which rows of the open block stand in a span, and which below it.
  struct Readers {
    uint64_t within = 0;
    uint64_t below = 0;
    int32_t last_key = -1;  // of those within
  };

  void add_row(const StepRow& row, RowPlan& plan);
  int32_t keys_not_yet_read(const StepRow& row) const;
  void close_block(RowPlan& plan);
  int32_t first_slot_of(int32_t span);

  const Step& step_;
  int32_t rows_per_block_;
  bool causal_;
  std::vector<int32_t> slots_;
  std::vector<int32_t> first_slots_;  // per span; -1 until it is needed

  QueryBlock block_;
  std::map<int32_t, Readers> readers_;  // by span, which puts parents first
};

}  // namespace assay::cuda
