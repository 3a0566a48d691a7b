#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <latch>
#include <memory>
#include <thread>

#include "engine/backend/rank.h"
#include "engine/backend/rendezvous.h"

namespace assay {

// The ranks that share one copy of a model, each driven by a thread of its own. The first to fail stops them
// all.
class RankGroup {
 public:
  // Called on the rank's thread, which is also the one to destroy it.
  using Starter = std::function<std::unique_ptr<Rank>(const Seat&)>;

  RankGroup(size_t ranks, Starter start);
  RankGroup(const RankGroup&) = delete;
  RankGroup& operator=(const RankGroup&) = delete;
  ~RankGroup();

  void submit(const std::shared_ptr<const Step>& step);
  // Waits for the oldest step that is not yet collected. Throws the first rank's failure.
  std::vector<ShardResult> collect();

 private:
  struct Queues {
    std::deque<std::shared_ptr<const Step>> steps;
    std::deque<ShardResult> results;
  };

  void serve(size_t index);
  std::shared_ptr<const Step> await_step(Queues& queues);
  void stop(const std::exception_ptr& failure);

  Starter start_;
  Rendezvous rendezvous_;
  std::latch stopped_;

  std::mutex mutex_;
  std::condition_variable changed_;   // for `collect`
  std::atomic<uint32_t> orders_ = 0;  // for the ranks: in decoding, the next step comes at once
  std::vector<Queues> queues_;
  bool stopping_ = false;
  std::exception_ptr failure_;

  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace assay
