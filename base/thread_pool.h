#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace assay {

// Fork and join, cheap enough to use hundreds of times in one forward pass. One caller at a time.
class ThreadPool {
 public:
  // `worker` is below `size()`, and no two running tasks have the same one: an index for scratch memory.
  using Task = std::function<void(size_t index, size_t worker)>;

  // The calling thread counts as one of `threads`.
  explicit ThreadPool(size_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  size_t size() const { return helpers_.size() + 1; }

  // Runs the task for each index below `count`. If some throw, rethrows the one with the lowest index, so
  // that the error does not depend on timing.
  void for_each(size_t count, const Task& task);

 private:
  void help(size_t worker);
  void drain(size_t worker);

  std::atomic<uint32_t> round_ = 0;
  std::atomic<int64_t> unclaimed_ = 0;
  std::atomic<uint32_t> unfinished_ = 0;
  std::atomic<bool> stopping_ = false;
  const Task* task_ = nullptr;
  size_t count_ = 0;

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  size_t failure_index_ = 0;

  std::vector<std::thread> helpers_;
};

}  // namespace assay
