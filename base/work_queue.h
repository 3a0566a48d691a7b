#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace assay {

// Runs tasks in the background, first come first served. Those that have not begun when it is destroyed never
// do.
class WorkQueue {
 public:
  explicit WorkQueue(size_t threads);

  // The task must not throw.
  void add(std::function<void()> task);

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace assay
