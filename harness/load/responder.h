#pragma once

#include <functional>
#include <memory>
#include <span>

#include "harness/load/prompts.h"
#include "harness/run/run_options.h"

namespace assay {

// What a load is sent to.
class Responder {
 public:
  // Sends a request and waits for its reply, on any thread.
  using Call = std::function<TimedReply()>;

  virtual ~Responder() = default;

  virtual ModelIdentity identity() const = 0;
  virtual size_t most_streams() const = 0;
  // As far as it is known.
  virtual Work work() const { return {}; }

  // Makes that request's prompt, so that this is not timed. One thread at a time.
  virtual Call prepare(const Load& load, size_t number) = 0;
};

// Each stream has a thread.
constexpr size_t kMostStreams = 4096;

inline size_t streams_of(const Load& load) {
  return std::min(load.concurrency == 0 ? kMostStreams : load.concurrency, load.requests);
}

// Both refuse a load that they cannot serve.
std::unique_ptr<Responder> open_engine(const RunOptions& options, std::span<const Load> loads);
std::unique_ptr<Responder> open_server(const RunOptions& options, std::span<const Load> loads);

}  // namespace assay
