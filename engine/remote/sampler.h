#pragma once

#include <atomic>
#include <stop_token>

#include "engine/api/generate.h"
#include "engine/remote/dialect.h"

namespace assay {

// Draws replies through one of a server's APIs, from any number of threads.
//
// A server ends a reply at a stop string even inside the model's thinking. So once a model is known to think,
// its stop strings are not sent, and count here alone.
class Sampler {
 public:
  Sampler(Server& server, Dialect dialect) : server_(server), dialect_(std::move(dialect)) {}

  const Dialect& dialect() const { return dialect_; }

  Outcome draw(const Question& question, bool opens_thinking, const std::stop_token& cancel, Reply& reply);

 private:
  Server& server_;
  Dialect dialect_;
  std::atomic<bool> seen_thinking_ = false;
};

}  // namespace assay
