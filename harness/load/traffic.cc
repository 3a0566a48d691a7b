#include "harness/load/traffic.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "base/log.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// With no time that it is due, it is due now.
RequestTiming time_call(const Responder::Call& call, Clock::time_point start, std::optional<double> due) {
  const auto since_start = [&](Clock::time_point time) { return Seconds(time - start).count(); };
  const double sent = since_start(Clock::now());
  const TimedReply reply = call();
  RequestTiming timing{.scheduled = due.value_or(sent), .sent = sent, .error = reply.error};
  if (timing.failed()) {
    timing.last_token = since_start(Clock::now());
    return timing;
  }
  timing.first_token = since_start(reply.pieces.front());
  timing.last_token = since_start(reply.pieces.back());
  for (size_t i = 1; i < reply.pieces.size(); ++i) {
    const auto gap = std::chrono::round<std::chrono::microseconds>(reply.pieces[i] - reply.pieces[i - 1]);
    timing.gaps_ms.push_back(static_cast<double>(gap.count()) / 1000);
  }
  timing.prompt_tokens = reply.prompt_tokens;
  timing.output_tokens = reply.output_tokens;
  timing.cached_tokens = reply.cached_tokens;
  return timing;
}

}  // namespace

std::vector<double> arrival_times(const Load& load, size_t first) {
  std::mt19937_64 random(~(uint64_t{first} << 32 | load.seed));
  std::vector<double> times(load.requests);
  double now = 0;
  for (double& time : times) {
    time = now;
    // By hand, since the standard leaves its distributions' numbers to each library.
    const double uniform = std::ldexp(static_cast<double>(random() >> 11) + 0.5, -53);
    now += load.arrivals == Arrivals::poisson ? -std::log(uniform) : 1;
  }
  // Scaled so that even a short load has exactly its rate: a Poisson process, given its count.
  for (double& time : times) time *= static_cast<double>(load.requests) / load.rate.value() / now;
  return times;
}

std::vector<RequestTiming> send_requests(const Load& load, size_t first, Responder& responder,
                                         Callers& callers, const std::string& progress_label) {
  // Shared with the callers, which may outlive this call if it throws.
  const auto timings = std::make_shared<std::vector<RequestTiming>>(load.requests);
  const std::vector<double> times = load.rate ? arrival_times(load, first) : std::vector<double>();
  const size_t streams = std::min(streams_of(load), responder.most_streams());
  ProgressLine progress(progress_label);
  const auto show = [&](size_t ended) {
    progress.update(static_cast<int64_t>(ended), std::ssize(*timings),
                    fmt::format("{} of {} requests", ended, load.requests));
  };

  Clock::time_point start;
  size_t under_way = 0;
  for (size_t i = 0; i < load.requests; ++i) {
    Responder::Call call = responder.prepare(load, first + i);
    if (i == 0) start = Clock::now();
    const std::optional<double> due = load.rate ? std::optional(times[i]) : std::nullopt;
    if (due) std::this_thread::sleep_until(start + std::chrono::ceil<Clock::duration>(Seconds(*due)));
    under_way = callers.await_at_most(streams - 1) + 1;
    callers.rethrow();
    callers.start([=, call = std::move(call)] { (*timings)[i] = time_call(call, start, due); });
    show(i + 1 - under_way);
  }
  while (under_way > 0) {
    under_way = callers.await_at_most(under_way - 1);
    show(load.requests - under_way);
  }
  callers.rethrow();
  return std::move(*timings);
}

}  // namespace assay
