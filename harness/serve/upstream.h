#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "harness/run/run_options.h"
#include "harness/serve/call.h"

namespace assay {

// What answers calls, in OpenAI's JSON. Many threads use one at once.
class Upstream {
 public:
  // Returns false if it wants no more.
  using Sink = std::function<bool(const Value&)>;

  virtual ~Upstream() = default;

  // The answer of /v1/models.
  virtual Value models(const std::stop_token& cancel) = 0;
  // Gives the sink the whole answer, or each chunk of a streamed one. If it is cancelled, it just returns.
  virtual void answer(const Call& call, const Sink& sink, const std::stop_token& cancel) = 0;
};

// The model is loaded when this returns.
std::unique_ptr<Upstream> engine_upstream(std::shared_ptr<LanguageModel> model, const RunOptions& options);
std::unique_ptr<Upstream> proxy_upstream(const RunOptions& options);

}  // namespace assay
