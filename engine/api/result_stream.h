#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

namespace assay {

// Carries a known number of results from a model's thread to the caller's, in the order that they finish.
template <class Result>
class ResultStream {
 public:
  explicit ResultStream(size_t expected) : untaken_(expected) {}

  bool finished() const {
    const std::lock_guard lock(mutex_);
    return untaken_ == 0;
  }

  // Whatever has arrived, after waiting at most `patience` for the first. If the model broke, this throws
  // once every result from before the break has been taken.
  std::vector<Result> take(std::chrono::milliseconds patience = std::chrono::milliseconds(250)) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return !ready_.empty() || failure_ || untaken_ == 0; });
    if (ready_.empty() && failure_) std::rethrow_exception(failure_);
    untaken_ -= ready_.size();
    return std::exchange(ready_, {});
  }

  void push(Result result) {
    const std::lock_guard lock(mutex_);
    ready_.push_back(std::move(result));
    changed_.notify_one();
  }

  void fail(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    failure_ = std::move(failure);
    changed_.notify_one();
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Result> ready_;
  std::exception_ptr failure_;
  size_t untaken_;
};

}  // namespace assay
