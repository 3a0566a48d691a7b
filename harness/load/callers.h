#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace assay {

// As many threads as there are tasks under way. The last to have fallen idle goes next, since its connection
// is the likeliest to be open still.
class Callers {
 public:
  void start(std::function<void()> task);

  // Waits until no more are under way, and returns how many are.
  size_t await_at_most(size_t tasks);

  // What a task has thrown since the last call, if any has.
  void rethrow();

 private:
  struct Caller {
    std::function<void()> task;
    std::condition_variable_any woken;
    std::jthread thread;
  };

  void serve(Caller& caller, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<Caller*> idle_;
  size_t busy_ = 0;
  std::exception_ptr failure_;
  std::list<Caller> callers_;  // last, so that they end first
};

}  // namespace assay
