#include "harness/load/load.h"

#include <chrono>
#include <random>

#include "base/thread_pool.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

// Enough for a GPU to record its graph and replay it.
constexpr size_t kWarmUpTokens = 4;

DecodeRequest request_number(size_t number, const Load& load, size_t vocabulary) {
  std::minstd_rand random(number + 1);
  DecodeRequest request{std::vector<Token>(load.prompt_tokens), load.output_tokens};
  for (Token& token : request.prompt) token = static_cast<Token>(random() % vocabulary);
  request.prompt.front() = static_cast<Token>(number % vocabulary);
  return request;
}

std::vector<RequestTiming> time_requests(const Load& load, size_t first_number, LanguageModel& model,
                                         size_t vocabulary) {
  std::vector<RequestTiming> timings(load.requests);
  ThreadPool callers(load.concurrency);
  const Clock::time_point start = Clock::now();
  const auto now = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  callers.for_each(load.requests, [&](size_t index, size_t /*worker*/) {
    const DecodeRequest request = request_number(first_number + index, load, vocabulary);
    RequestTiming& timing = timings[index];
    timing.sent = now();
    for (const DecodeStream stream = model.decode({request}); !stream->finished();) {
      if (stream->take().empty()) continue;
      timing.last_token = now();
      if (timing.first_token == 0) timing.first_token = timing.last_token;
    }
  });
  return timings;
}

}  // namespace

std::vector<RequestTiming> apply_load(const Load& load, LanguageModel& model, size_t vocabulary) {
  const size_t callers = std::min(load.concurrency, load.requests);
  time_requests({load.prompt_tokens, std::min(load.output_tokens, kWarmUpTokens), callers, callers},
                load.requests, model, vocabulary);
  return time_requests(load, 0, model, vocabulary);
}

}  // namespace assay
