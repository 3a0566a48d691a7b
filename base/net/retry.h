#pragma once

#include <chrono>

#include "base/net/http.h"

namespace assay {

struct RetryPolicy {
  int attempts = 5;
  std::chrono::milliseconds first_delay{500};  // doubles with each failure
  // Also bounds a server's Retry-After. The Hugging Face Hub counts requests over five minutes.
  std::chrono::milliseconds longest_delay = std::chrono::minutes(5);
};

// Whether another attempt might fare better: after 408, 429, 5xx, or a broken or stalled exchange.
bool may_pass(const HttpResponse& response);

// The wait after so many failures, from 1.
std::chrono::duration<double> retry_delay(const RetryPolicy& policy, int failures,
                                          std::optional<std::chrono::seconds> retry_after);

// Paces the attempts at one request.
class Backoff {
 public:
  explicit Backoff(const RetryPolicy& policy) : policy_(policy) {}

  // Warns, sleeps and returns true if the failure may pass and the policy allows another attempt.
  bool wait_after(const HttpRequest& request, const HttpResponse& response);

  // Forgets the failures so far.
  void reset() { failures_ = 0; }

 private:
  RetryPolicy policy_;
  int failures_ = 0;
};

// The last attempt's response, whatever it is.
HttpResponse send_with_retries(const HttpRequest& request, const RetryPolicy& policy);

}  // namespace assay
