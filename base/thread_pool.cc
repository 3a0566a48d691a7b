#include "base/thread_pool.h"

#include <chrono>
#include <utility>

namespace assay {
namespace {

// Waking a sleeping thread takes longer than many tasks do, so watch for a while first. Yielding between
// looks keeps that cheap when there are more threads than cores.
void await_change(const std::atomic<uint32_t>& value, uint32_t old) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  while (value == old && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(size_t threads) {
  for (size_t worker = 1; worker < threads; ++worker) helpers_.emplace_back([this, worker] { help(worker); });
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(size_t count, const Task& task) {
  task_ = &task;
  count_ = count;
  unfinished_ = static_cast<uint32_t>(count);
  unclaimed_ = static_cast<int64_t>(count);
  if (count > 1) {
    ++round_;
    round_.notify_all();
  }
  drain(0);
  // Waiting for tasks rather than for helpers means that a helper with no core to run on delays nobody.
  for (uint32_t left = unfinished_; left != 0; left = unfinished_) await_change(unfinished_, left);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::help(size_t worker) {
  for (uint32_t seen = 0; !stopping_;) {
    await_change(round_, seen);
    seen = round_;
    drain(worker);
  }
}

void ThreadPool::drain(size_t worker) {
  // A claim keeps its round open, so only after one is it safe to read the task and the count.
  for (int64_t left = unclaimed_--; left > 0; left = unclaimed_--) {
    const size_t index = count_ - static_cast<size_t>(left);
    try {
      (*task_)(index, worker);
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (!failure_ || index < failure_index_) {
        failure_ = std::current_exception();
        failure_index_ = index;
      }
    }
    if (--unfinished_ == 0) unfinished_.notify_one();
  }
}

}  // namespace assay
