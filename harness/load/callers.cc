#include "harness/load/callers.h"

#include <utility>

namespace assay {

void Callers::start(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    Caller& fresh = callers_.emplace_back();
    fresh.thread = std::jthread([this, &fresh](const std::stop_token& stop) { serve(fresh, stop); });
    idle_.push_back(&fresh);
  }
  Caller& caller = *idle_.back();
  idle_.pop_back();
  caller.task = std::move(task);
  ++busy_;
  lock.unlock();
  caller.woken.notify_one();
}

size_t Callers::await_at_most(size_t tasks) {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return busy_ <= tasks; });
  return busy_;
}

void Callers::rethrow() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Callers::serve(Caller& caller, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (caller.woken.wait(lock, stop, [&] { return caller.task != nullptr; })) {
    lock.unlock();
    std::exception_ptr failure;
    try {
      std::exchange(caller.task, nullptr)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!failure_) failure_ = failure;
    idle_.push_back(&caller);
    --busy_;
    ended_.notify_one();
  }
}

}  // namespace assay
