#pragma once

#include <functional>
#include <memory>

#include "engine/backend/rank.h"
#include "engine/backend/rendezvous.h"
#include "engine/parallel/channel.h"

namespace assay {

// The ranks of one model as programs that a launcher has started, perhaps on several machines, with a GPU
// each. Rank 0 plans the steps. The two ends say, in turn:
//   rank 0: the size of the cache, and then NCCL's id    another: nothing, once it has loaded
//   rank 0: a step                                       another: its result; and so on
struct Team {
  size_t rank = 0;
  bool shares_a_gpu = false;
  // `watch` is called often during a wait, and may throw to end it.
  std::function<std::unique_ptr<Channel>(size_t rank, std::function<void()> watch)> channel_to;
};

// For rank 0: another of the team, once it has loaded its shard.
std::unique_ptr<Rank> reach_teammate(const Team& team, const Seat& seat, size_t cache_slots);

// For the others: serves steps until rank 0 hangs up. `load` is to call `await_nccl_id`.
void follow_team(const Team& team, const std::function<std::unique_ptr<Rank>(size_t cache_slots)>& load);
std::string await_nccl_id(const Team& team);

}  // namespace assay
