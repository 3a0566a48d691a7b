#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "base/log.h"
#include "base/net/http_server.h"
#include "harness/cli/commands.h"
#include "harness/guard/policies.h"
#include "harness/run/cast.h"
#include "harness/serve/service.h"

namespace assay {
namespace {

// For clients that are idle, slow or being refused.
constexpr size_t kSpareConnections = 256;
// Kubernetes waits for 30 seconds.
constexpr auto kGrace = std::chrono::seconds(20);

std::atomic<bool> is_told_to_stop = false;

// A second signal ends the process at once.
void stop_on_signals() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { is_told_to_stop = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

Service open_service(RunOptions options) {
  options.engine.keeps_shared_prefixes = true;
  std::shared_ptr<LanguageModel> model;
  const auto opened = [&] { return model ? model : model = open_model(options); };
  std::shared_ptr<const guard::Policy> policy;
  if (!options.guard.policy.empty()) {
    policy = open_policy(options.guard.policy, options.guard.origin, options, opened);
    std::ranges::for_each(guard::buffering_notices(*policy), log_info);
  } else if (!options.guard.audit.empty()) {
    throw bad_input({"--audit"}, "without a policy there is no decision to log", "Add --guard.");
  }
  auto audit = open_audit_log(options.guard);
  return {options.serve,
          is_server_url(options.model) ? proxy_upstream(options) : engine_upstream(opened(), options), policy,
          std::move(audit)};
}

}  // namespace

void serve_command(const RunOptions& given) {
  RunOptions options = given;
  ServeOptions& own = options.serve;
  if (own.key.empty()) own.key = environment("ASSAY_SERVE_KEY").value_or("");
  // First, so that a port that is taken is known before a model is loaded.
  HttpServer server(own.host, own.port,
                    {own.body_bytes, allow_senders(own.streams + own.queue + kSpareConnections)});
  if (!server.is_loopback() && own.key.empty())
    log_warning("anyone who can reach this address may use the model; set ASSAY_SERVE_KEY");
  Service service = open_service(options);
  stop_on_signals();
  fmt::print("Serving at {}/v1\n", server.url());
  std::fflush(stdout);
  server.run([&](const IncomingRequest& request, HttpConnection& client) { service.handle(request, client); },
             [] { return is_told_to_stop.load(); }, kGrace);
  log_info("Stopped");
}

}  // namespace assay
