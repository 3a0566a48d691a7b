#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "base/net/retry.h"
#include "engine/api/language_model.h"
#include "engine/remote/exchange.h"

namespace assay {

// What all the requests to one server share: their retries, their warnings, and the count of their tokens.
class Server {
 public:
  Server(Endpoint endpoint, size_t retries);

  const Endpoint& endpoint() const { return endpoint_; }

  // Repeats the attempt, with back-off, while its failure may pass. Returns the last outcome.
  Outcome persist(const std::stop_token& cancel, const std::function<Outcome()>& attempt);
  Outcome fetch(std::string_view path, const Value& body, const std::stop_token& cancel, Value& answer);

  // Takes note of how an item's request ended, and returns its error, if any. A bad stretch may be the items'
  // doing, so then `probe` asks for something that has worked before; if that fails too, this throws.
  std::string review(const Outcome& outcome, const std::stop_token& cancel,
                     const std::function<Outcome()>& probe);

  void count(const Usage& usage);
  Work work() const { return {.tokens_requested = requested_, .tokens_computed = computed_}; }

 private:
  // One warning now and then, with a count of those held back.
  class SparseLog {
   public:
    void warn(const Error& error, std::string_view consequence);

   private:
    std::mutex mutex_;
    std::chrono::steady_clock::time_point next_;
    size_t held_back_ = 0;
  };

  Endpoint endpoint_;
  RetryPolicy policy_;
  SparseLog retry_log_;
  SparseLog failure_log_;
  std::mutex probing_;
  std::atomic<size_t> failures_in_a_row_ = 0;
  std::atomic<int64_t> requested_ = 0;
  std::atomic<int64_t> computed_ = 0;
};

}  // namespace assay
