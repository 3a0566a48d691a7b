#include "engine/remote/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <condition_variable>
#include <random>

#include "base/log.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr size_t kBadStretch = 5;
constexpr auto kBetweenWarnings = 30s;

// Up to a quarter longer, so that requests that failed together do not return together.
std::chrono::duration<double> with_jitter(std::chrono::duration<double> delay) {
  std::random_device device;
  return delay * std::uniform_real_distribution(1.0, 1.25)(device);
}

void pause(std::chrono::duration<double> delay, const std::stop_token& cancel) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, cancel, delay, [] { return false; });
}

// The key, the credit or the model may be gone.
bool may_concern_all(const Failure& failure) { return failure.status >= 401 && failure.status <= 404; }

}  // namespace

void Server::SparseLog::warn(const Error& error, std::string_view consequence) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) {
    ++held_back_;
    return;
  }
  log_warning(
      fmt::format("{}: {}; {}{}", to_string(error.place()), error.problem(), consequence,
                  held_back_ == 0 ? "" : fmt::format(" ({} more since the last warning)", held_back_)));
  next_ = now + kBetweenWarnings;
  held_back_ = 0;
}

Server::Server(Endpoint endpoint, size_t retries)
    : endpoint_(std::move(endpoint)),
      policy_{.attempts = static_cast<int>(std::min<size_t>(retries, INT_MAX - 1)) + 1} {}

Outcome Server::persist(const std::stop_token& cancel, const std::function<Outcome()>& attempt) {
  for (int attempts = 1;; ++attempts) {
    Outcome failure = attempt();
    if (!failure || !failure->may_pass || attempts == policy_.attempts || cancel.stop_requested())
      return failure;
    const auto delay = with_jitter(retry_delay(policy_, attempts, failure->retry_after));
    retry_log_.warn(failure->error, "trying again in " + format_duration(delay.count()));
    pause(delay, cancel);
  }
}

Outcome Server::fetch(std::string_view path, const Value& body, const std::stop_token& cancel,
                      Value& answer) {
  const HttpRequest request = endpoint_.request(path, body, cancel);
  return persist(cancel, [&] { return fetch_answer(endpoint_, request, answer); });
}

std::string Server::review(const Outcome& outcome, const std::stop_token& cancel,
                           const std::function<Outcome()>& probe) {
  if (!outcome) {
    failures_in_a_row_ = 0;
    return "";
  }
  const Error& error = outcome->error;
  // Other failures wait here for the verdict, and so spend no more items.
  const std::scoped_lock lock(probing_);
  if (cancel.stop_requested()) return error.problem();
  if (++failures_in_a_row_ >= kBadStretch || may_concern_all(*outcome)) {
    if (const Outcome gone = probe()) {
      throw run_failure(error.place(), "the server has stopped serving the model: " + gone->error.problem(),
                        "Repeat the command when it is back.");
    }
    failures_in_a_row_ = 0;
  }
  failure_log_.warn(error, "that request has failed, and the others go on");
  return error.problem();
}

void Server::count(const Usage& usage) {
  const int64_t tokens = usage.prompt_tokens + usage.completion_tokens;
  requested_ += tokens;
  computed_ += tokens - std::min(usage.cached_tokens, usage.prompt_tokens);
}

}  // namespace assay
