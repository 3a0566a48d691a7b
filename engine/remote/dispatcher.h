#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace assay {

// The requests of one submission. Each has any number of parts, such as its samples, that can be asked at
// once.
struct Batch {
  std::vector<size_t> parts;  // by request
  // Returns an error, which spares the request's other parts, or nothing. An exception ends the batch.
  std::function<std::string(size_t request, size_t part, const std::stop_token& cancel)> ask;
  std::function<void(size_t request, const std::string& error)> deliver;
  std::function<void(std::exception_ptr failure)> fail;
};

// A fixed number of threads, which bounds the requests in flight. Batches take turns, so that a small one
// does not wait for the end of a large one.
class Dispatcher {
 public:
  explicit Dispatcher(size_t threads);
  // Cancels and fails whatever is unfinished.
  ~Dispatcher();

  // Returns the means to cancel the batch.
  std::stop_source submit(Batch batch);

  // Waits for one task to have its turn, and throws what it throws.
  void run(const std::function<void(const std::stop_token&)>& task);

 private:
  struct Progress;

  void work(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any waiting_;
  std::deque<std::shared_ptr<Progress>> turns_;  // those with a part that has not begun
  std::vector<std::jthread> threads_;
};

}  // namespace assay
