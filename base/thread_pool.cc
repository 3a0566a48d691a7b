#include "base/thread_pool.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/await_change.h"

namespace assay {

// The indices that one worker has yet to run. It takes them from the front, and the others from the back.
class ThreadPool::Share {
 public:
  void fill(size_t first, size_t end) { left_ = {static_cast<uint32_t>(first), static_cast<uint32_t>(end)}; }

  std::optional<size_t> claim(bool is_owner) {
    for (Range left = left_; left.first < left.end;) {
      const Range rest = is_owner ? Range{left.first + 1, left.end} : Range{left.first, left.end - 1};
      if (left_.compare_exchange_weak(left, rest)) return is_owner ? left.first : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(uint64_t) Range {
    uint32_t first;
    uint32_t end;
  };

  alignas(kApart) std::atomic<Range> left_;
};

ThreadPool::ThreadPool(size_t threads) : shares_(std::max<size_t>(threads, 1)) {
  for (size_t worker = 1; worker < threads; ++worker) helpers_.emplace_back([this, worker] { help(worker); });
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(size_t count, const Task& task) {
  if (count == 1) return task(0, 0);
  task_ = &task;
  unfinished_ = static_cast<uint32_t>(count);
  const size_t shares = std::min(count, size());
  for (size_t i = 0; i < shares; ++i) shares_[i].fill(count * i / shares, count * (i + 1) / shares);
  ++round_;
  round_.notify_all();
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
  uint32_t done = 0;
  for (size_t i = 0; i < shares_.size(); ++i) {
    // A claim keeps its round open, so only after one is it safe to read the task.
    for (; const auto index = shares_[(worker + i) % shares_.size()].claim(i == 0); ++done)
      run(*index, worker);
  }
  if (done > 0 && unfinished_.fetch_sub(done) == done) unfinished_.notify_one();
}

void ThreadPool::run(size_t index, size_t worker) {
  try {
    (*task_)(index, worker);
  } catch (...) {
    const std::lock_guard lock(failure_mutex_);
    if (!failure_ || index < failure_index_) {
      failure_ = std::current_exception();
      failure_index_ = index;
    }
  }
}

}  // namespace assay
