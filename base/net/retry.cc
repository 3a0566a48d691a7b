#include "base/net/retry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/log.h"

namespace assay {

bool may_pass(const HttpResponse& response) {
  if (response.breakdown) return !response.hopeless;
  return response.status == 408 || response.status == 429 || response.status >= 500;
}

std::chrono::duration<double> retry_delay(const RetryPolicy& policy, int failures,
                                          std::optional<std::chrono::seconds> retry_after) {
  using Seconds = std::chrono::duration<double>;
  Seconds delay = policy.first_delay * std::exp2(failures - 1);
  if (retry_after) delay = *retry_after;
  return std::min<Seconds>(delay, policy.longest_delay);
}

bool Backoff::wait_after(const HttpRequest& request, const HttpResponse& response) {
  if (!may_pass(response) || ++failures_ >= policy_.attempts) return false;
  const auto delay = retry_delay(policy_, failures_, response.retry_after);
  const Error failure = failure_of(request, response);
  log_warning(fmt::format("{}: {}; trying again in {}", to_string(failure.place()), failure.problem(),
                          format_duration(delay.count())));
  std::this_thread::sleep_for(delay);
  return true;
}

HttpResponse send_with_retries(const HttpRequest& request, const RetryPolicy& policy) {
  Backoff backoff(policy);
  HttpResponse response = send(request);
  while (backoff.wait_after(request, response)) response = send(request);
  return response;
}

}  // namespace assay
