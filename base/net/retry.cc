#include "base/net/retry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/log.h"

namespace assay {
namespace {

using Seconds = std::chrono::duration<double>;

bool may_pass(const HttpResponse& response) {
  if (response.breakdown) return !response.hopeless;
  return response.status == 408 || response.status == 429 || response.status >= 500;
}

}  // namespace

bool Backoff::wait_after(const HttpRequest& request, const HttpResponse& response) {
  if (!may_pass(response) || ++failures_ >= policy_.attempts) return false;
  Seconds delay = policy_.first_delay * std::exp2(failures_ - 1);
  if (response.retry_after) delay = *response.retry_after;
  delay = std::min<Seconds>(delay, policy_.longest_delay);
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
