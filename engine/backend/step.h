#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/api/token.h"
#include "engine/backend/draw.h"

namespace assay {

// Where one token's keys and values lie in the KV cache.
using Slot = uint32_t;

// Consecutive tokens of the prefix tree, as keys. A query sees every key of its span's ancestors, and its own
// span's keys up to its position.
struct Span {
  static constexpr int32_t kNoParent = -1;

  int32_t parent = kNoParent;  // always an earlier span
  int32_t first_position = 0;
  int32_t first_key = 0;  // into `Step::key_slots`
  int32_t key_count = 0;
};

// One token to compute.
struct StepRow {
  Token token = 0;
  int32_t position = 0;
  int32_t span = 0;
  Slot slot = 0;
  bool long_rope = false;  // its sequence is long enough to take `Rope::long_frequencies`
};

// A token whose log-probability is wanted after a scored row.
struct Target {
  int32_t scored_row = 0;  // into `Step::scored_rows`
  Token token = 0;
};

// The plan of one forward pass: a ragged batch with no padding. It is plain data, so it can be handed to
// another thread, device or process.
struct Step {
  std::vector<StepRow> rows;
  std::vector<Span> spans;
  std::vector<Slot> key_slots;
  std::vector<int32_t> scored_rows;  // ascending; only these reach the vocabulary head
  std::vector<Target> targets;       // in the order of their scored rows
  std::vector<Draw> draws;           // likewise
  std::vector<int32_t> shown_rows;   // ascending, into `scored_rows`: those whose logits are wanted whole
};

// Those of a step's draws that follow a run of its scored rows.
std::span<const Draw> draws_after(std::span<const Draw> draws, size_t first_row, size_t rows);

// Of one row's logits: log p(token) = (logit - max) - log_sum.
struct Softmax {
  float max = 0;
  float log_sum = 0;
  Token likeliest = 0;  // ties go to the lowest id
};

// What one rank makes of its part of the vocabulary.
struct ShardResult {
  std::vector<Softmax> softmaxes;    // per scored row
  std::vector<float> target_logits;  // per target; 0 if the token is another rank's
  std::vector<Token> drawn;          // per draw; the same on every rank
  std::vector<float> logits;         // [shown row][the rank's part of the vocabulary]
};

struct StepResult {
  std::vector<float> log_probabilities;  // per target
  std::vector<Token> chosen;             // per target: what was drawn for it, or else the likeliest
  std::vector<float> highest;            // per target: the likeliest's log-probability
};

// The shards are in the order of their tokens.
StepResult merge_shards(const Step& step, const std::vector<ShardResult>& shards);

}  // namespace assay
