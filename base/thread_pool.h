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

  // Runs the task for each index below `count`. Each thread takes a run of them in order, and then helps the
  // others, so one that had a row in the last call mostly has it again, in its own cache. If some throw,
  // rethrows the one with the lowest index, so that the error does not depend on timing.
  void for_each(size_t count, const Task& task);

 private:
  // Two cache lines, which processors fetch together: what different threads write lies this far apart.
  static constexpr size_t kApart = 128;
  class Share;

  void help(size_t worker);
  void drain(size_t worker);
  void run(size_t index, size_t worker);

  std::vector<Share> shares_;  // one for each worker
  alignas(kApart) std::atomic<uint32_t> round_ = 0;
  std::atomic<bool> stopping_ = false;
  const Task* task_ = nullptr;
  alignas(kApart) std::atomic<uint32_t> unfinished_ = 0;

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  size_t failure_index_ = 0;

  std::vector<std::thread> helpers_;
};

}  // namespace assay
