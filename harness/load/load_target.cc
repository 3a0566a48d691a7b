#include "harness/load/load_target.h"

#include "base/log.h"
#include "harness/load/resource_watch.h"
#include "harness/load/traffic.h"
#include "harness/run/provenance.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

// Enough for a GPU to record its graph and replay it.
constexpr size_t kWarmUpTokens = 4;
constexpr size_t kWarmUpStreamsAtARate = 4;

// GPUs that the user names must be there. The engine's own are a bonus.
std::unique_ptr<GpuMeter> open_meter(const ModelIdentity& model, const std::vector<int>& named) {
  if (model.gpu_addresses.empty() && named.empty()) return nullptr;
  try {
    return std::make_unique<GpuMeter>(model.gpu_addresses, named);
  } catch (const Error& error) {
    if (!named.empty()) throw bad_input({"--meter-gpus"}, error.problem(), error.remedy());
    log_warning(error.problem());
    return nullptr;
  }
}

}  // namespace

struct LoadTarget::State {
  State(const RunOptions& options, std::span<const Load> loads)
      : engine(options.engine),
        price_per_hour(options.meter.price_per_hour),
        responder(is_server_url(options.model) ? open_server(options, loads) : open_engine(options, loads)),
        identity(responder->identity()),
        gpus(open_meter(identity, options.meter.gpus)) {}

  EngineOptions engine;
  std::optional<double> price_per_hour;
  std::unique_ptr<Responder> responder;
  ModelIdentity identity;
  std::unique_ptr<GpuMeter> gpus;
  Callers callers;  // last, since they use the responder
};

LoadTarget::LoadTarget(const RunOptions& options, std::span<const Load> loads) {
  if (!options.guard.policy.empty())
    throw bad_input(options.guard.origin, "a load is not timed behind rails",
                    "Start `assay serve --guard`, and give its URL as the model.");
  state_ = std::make_unique<State>(options, loads);
}
LoadTarget::LoadTarget(LoadTarget&&) noexcept = default;
LoadTarget& LoadTarget::operator=(LoadTarget&&) noexcept = default;
LoadTarget::~LoadTarget() = default;

const ModelIdentity& LoadTarget::identity() const { return state_->identity; }

Value::Map LoadTarget::description() const {
  return describe_setting(identity(), engine_settings(state_->engine, identity()));
}

void LoadTarget::warm_up(const Load& load) {
  const auto send = [&](const Load& some) {
    send_requests(some, 0, *state_->responder, state_->callers, "Warming up");
  };
  // The engine loads a replica's weights when its first request comes, and that is no latency.
  const size_t replicas = identity().server.empty() ? identity().replicas : 0;
  const size_t tokens = state_->engine.has_draft_model() ? 3 : 1;  // the second is drafted
  if (replicas > 0)
    send({.prompt_tokens = 1, .output_tokens = tokens, .requests = replicas, .concurrency = replicas});

  Load warm = load;
  warm.rate.reset();
  warm.verbatim = false;  // or the cache would know the prompts that are to be timed
  warm.concurrency = load.concurrency > 0 ? streams_of(load) : std::min(load.requests, kWarmUpStreamsAtARate);
  warm.requests = load.warmup.value_or(warm.concurrency);
  if (!load.warmup) warm.output_tokens = std::min(load.output_tokens, kWarmUpTokens);
  send(warm);
}

LoadPoint LoadTarget::apply_block(const Load& load, size_t block, size_t blocks) {
  const size_t first = load.requests * block / blocks;
  LoadPoint point{load};
  point.load.requests = load.requests * (block + 1) / blocks - first;
  const Work before = state_->responder->work();
  ResourceWatch watch(identity().server.empty(), state_->gpus.get());
  point.timings = send_requests(point.load, first, *state_->responder, state_->callers,
                                (load.name.empty() ? "Timing " : label(load.name) + ", ") + pace_of(load));
  point.resources = watch.finish();
  point.resources.price_per_hour = state_->price_per_hour;
  if (!state_->engine.speculate.empty() && identity().server.empty()) {
    const Work after = state_->responder->work();
    point.resources.tokens_drafted = after.tokens_drafted - before.tokens_drafted;
    point.resources.tokens_accepted = after.tokens_accepted - before.tokens_accepted;
  }
  return point;
}

}  // namespace assay
