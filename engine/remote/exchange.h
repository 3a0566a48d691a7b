// One attempt at one request, on the caller's thread: no retries, no log and no shared state.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "base/error.h"
#include "engine/remote/answer.h"
#include "engine/remote/endpoint.h"

namespace assay {

// Holds no secret.
struct Failure {
  Error error;
  int status = 0;  // 0 if the server never answered
  bool may_pass = false;
  std::optional<std::chrono::seconds> retry_after;

  // The server was reached and will not do it. Anything else says nothing of what the server can do.
  bool is_refusal() const { return status != 0 && !may_pass; }
};

// Nothing if all went well.
using Outcome = std::optional<Failure>;

// A whole answer that is of no use, and would be the same again.
Failure unusable(const Endpoint& endpoint, std::string problem, std::string remedy);

Outcome fetch_answer(const Endpoint& endpoint, const HttpRequest& request, Value& answer);

// Hands on each chunk as it arrives; plain JSON is one chunk. `receive` may return false to hang up. Unless
// it does, a stream with no finish_reason has failed, and what it delivered is not a reply.
Outcome stream_reply(const Endpoint& endpoint, HttpRequest request,
                     const std::function<bool(const Chunk&)>& receive);

}  // namespace assay
