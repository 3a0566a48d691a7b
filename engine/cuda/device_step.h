#pragma once

#include "engine/cuda/buffers.h"
#include "engine/cuda/step_planner.h"

namespace assay::cuda {

// How many chunks of keys, over all rows, attention can keep apart when it is split.
constexpr size_t kMostPartials = 4096;

// A step's plan on the device, and the room for its results. The arrays stay where they are from step to
// step, so a recorded graph finds each new plan in them.
class DeviceStep {
 public:
  struct Rows {
    explicit Rows(size_t batch_tokens)
        : rows(batch_tokens), blocks(batch_tokens), runs(8 * batch_tokens + 1024) {}

    Mirror<PlannedRow> rows;
    Mirror<QueryBlock> blocks;
    Mirror<KeyRun> runs;
    int count = 0;
    int block_count = 0;
    int splits = 0;  // as `AttentionProblem` has it
  };

  DeviceStep(const Architecture& architecture, size_t batch_tokens, cudaStream_t stream);

  // The arrays have room for any ordinary step. For a rare, bushy tree they grow, and this returns true.
  // Room on the host for shown logits is taken when a step first needs it, since most runs show none.
  bool send(const Step& step);

  // A few rows that are all scored and not shown, as in decoding. Its launches then depend on `count`,
  // `splits` and the number of draws alone.
  bool is_one_token_step() const { return one_token_; }

  const Rows& all() const { return all_are_scored_ ? scored_ : all_; }
  const Rows& scored() const { return scored_; }
  const int32_t* scored_indices() const { return scored_indices_.device(); }
  const int32_t* slots() const { return slots_.device(); }
  const Token* targets() const { return targets_.device(); }
  Softmax* softmaxes() const { return softmaxes_.device(); }
  float* target_logits() const { return target_logits_.device(); }

  std::span<const Draw> planned_draws() const { return planned_draws_; }  // on the host
  const Draw* draws() const { return draws_.device(); }
  Token* drawn() const { return drawn_.device(); }

  // Fetches those that the step shows of these logits, which start at that scored row.
  void fetch_shown(const DeviceRows& logits, int first_row);
  void fetch_result();
  // Once the stream has done that.
  ShardResult result() const;

 private:
  bool send(RowPlan plan, Rows& to);

  size_t vocabulary_;
  size_t group_;
  bool causal_;
  cudaStream_t stream_;
  Rows all_;
  Rows scored_;
  Mirror<int32_t> scored_indices_;
  Mirror<int32_t> slots_;
  Mirror<Token> targets_;
  Mirror<Softmax> softmaxes_;
  Mirror<float> target_logits_;
  Mirror<Draw> draws_;
  Mirror<Token> drawn_;
  std::span<const Draw> planned_draws_;
  std::span<const int32_t> shown_rows_;
  PinnedBytes shown_logits_;
  size_t room_to_show_ = 0;  // in rows
  size_t target_count_ = 0;
  bool all_are_scored_ = false;
  bool one_token_ = false;
};

}  // namespace assay::cuda
