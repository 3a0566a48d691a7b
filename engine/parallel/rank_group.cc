#include "engine/parallel/rank_group.h"

#include <algorithm>

#include "base/await_change.h"

namespace assay {

RankGroup::RankGroup(size_t ranks, Starter start)
    : start_(std::move(start)),
      rendezvous_(ranks),
      stopped_(static_cast<std::ptrdiff_t>(ranks)),
      queues_(ranks) {
  for (size_t index = 0; index < ranks; ++index) threads_.emplace_back([this, index] { serve(index); });
}

RankGroup::~RankGroup() { stop(nullptr); }

void RankGroup::submit(const std::shared_ptr<const Step>& step) {
  const std::lock_guard lock(mutex_);
  for (Queues& queues : queues_) queues.steps.push_back(step);
  ++orders_;
  orders_.notify_all();
}

std::vector<ShardResult> RankGroup::collect() {
  const auto complete = [&] {
    return std::ranges::none_of(queues_, [](const Queues& each) { return each.results.empty(); });
  };
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return complete() || failure_; });
  if (!complete()) std::rethrow_exception(failure_);
  std::vector<ShardResult> shards;
  for (Queues& queues : queues_) {
    shards.push_back(std::move(queues.results.front()));
    queues.results.pop_front();
  }
  return shards;
}

void RankGroup::serve(size_t index) {
  std::unique_ptr<Rank> rank;
  try {
    rank = start_({index, queues_.size(), &rendezvous_});
    // Or the first collective's deadline would run while a peer is still reading its weights.
    rendezvous_.meet(index);
    while (const auto step = await_step(queues_[index])) {
      ShardResult result = rank->forward(*step);
      const std::lock_guard lock(mutex_);
      queues_[index].results.push_back(std::move(result));
      changed_.notify_all();
    }
  } catch (...) {
    stop(std::current_exception());
  }
  // Until they have all stopped, one may be reading another's memory.
  stopped_.arrive_and_wait();
}

std::shared_ptr<const Step> RankGroup::await_step(Queues& queues) {
  std::unique_lock lock(mutex_);
  while (!stopping_ && queues.steps.empty()) {
    const uint32_t seen = orders_;
    lock.unlock();
    await_change(orders_, seen);
    lock.lock();
  }
  if (stopping_) return nullptr;
  std::shared_ptr<const Step> step = std::move(queues.steps.front());
  queues.steps.pop_front();
  return step;
}

void RankGroup::stop(const std::exception_ptr& failure) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = failure;
  stopping_ = true;
  rendezvous_.break_up();
  ++orders_;
  orders_.notify_all();
  changed_.notify_all();
}

}  // namespace assay
