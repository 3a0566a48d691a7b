#include "harness/serve/service.h"

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "guardrails/cases.h"

namespace assay {
namespace {

constexpr const char* kJson = "application/json";
constexpr const char* kEvents = "text/event-stream";

Field body_of(const IncomingRequest& request) {
  Field body = Field(parse_json(request.body, {"the request"}), "the request").strict();
  if (!body.value().is_map()) throw body.error("its body is no JSON object", "Send one.");
  return body;
}

bool send_event(HttpConnection& client, const std::string& data) {
  return client.stream(kEvents, "data: " + data + "\n\n");
}

// Once a stream has begun, its status cannot change.
void refuse(HttpConnection& client, int status, std::string_view message) {
  const std::string body = to_json(error_body(status, mend_utf8(message)));
  if (client.status() != 0) {
    send_event(client, body);
    return;
  }
  HttpHeaders more;
  if (status == 429) more["Retry-After"] = "1";
  if (status == 401) more["WWW-Authenticate"] = "Bearer";
  client.respond(status, kJson, body, more);
}

// What broke is for the log: it may name the machine's files.
Refusal breakdown(const std::exception& error) {
  log_error(error.what());
  return {500, "the server failed; its log says why"};
}

}  // namespace

struct Service::Route {
  std::string_view path;
  std::string_view method;
  void (Service::*answer)(const IncomingRequest&, HttpConnection&);
};

Service::Service(const ServeOptions& options, std::unique_ptr<Upstream> upstream,
                 std::shared_ptr<const guard::Policy> policy, std::unique_ptr<guard::AuditLog> audit)
    : key_(options.key),
      upstream_(std::move(upstream)),
      policy_(std::move(policy)),
      audit_(std::move(audit)),
      admission_(options.streams, options.queue) {}

const Service::Route* Service::route_of(std::string_view path) {
  static constexpr std::array kRoutes = {Route{"/health", "GET", &Service::health},
                                         Route{"/metrics", "GET", &Service::metrics},
                                         Route{"/v1/models", "GET", &Service::models},
                                         Route{"/v1/guard/check", "POST", &Service::check},
                                         Route{"/v1/chat/completions", "POST", &Service::complete},
                                         Route{"/v1/completions", "POST", &Service::complete}};
  const auto* const found = std::ranges::find(kRoutes, path, &Route::path);
  return found == kRoutes.end() ? nullptr : found;
}

void Service::handle(const IncomingRequest& request, HttpConnection& client) {
  const auto start = std::chrono::steady_clock::now();
  const Route* route = route_of(request.path);
  std::optional<Refusal> refusal;
  try {
    dispatch(route, request, client);
  } catch (const Refusal& own) {
    refusal = own;
  } catch (const Error& error) {
    refusal = error.fault() == Fault::input ? Refusal(400, error.problem() + ". " + error.remedy())
                                            : breakdown(error);
  } catch (const std::exception& error) {
    refusal = breakdown(error);
  }
  if (refusal) refuse(client, refusal->status, refusal->what());
  meters_.count_request(route != nullptr ? route->path : "other", refusal ? refusal->status : client.status(),
                        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

void Service::dispatch(const Route* route, const IncomingRequest& request, HttpConnection& client) {
  if (request.fault != 0) throw Refusal(request.fault, request.reason);
  if (request.path != "/health") expect_access(request);
  if (route == nullptr) throw Refusal(404, "there is no route " + excerpt(request.path));
  if (route->method != (request.method == "HEAD" ? "GET" : request.method))
    throw Refusal(405, "this route takes " + std::string(route->method));
  (this->*route->answer)(request, client);
}

void Service::expect_access(const IncomingRequest& request) const {
  if (key_.empty()) {
    // Any page that the user opens may post to a loopback address.
    if (request.headers.contains("origin"))
      throw Refusal(403, "a web page may call this server only if it has --api-key");
    return;
  }
  constexpr std::string_view kScheme = "bearer ";
  const std::string given = request.header("authorization");
  // Digests, so that the time taken says nothing of how much of the key was right.
  if (to_lower(given.substr(0, kScheme.size())) != kScheme ||
      sha256(strip(given.substr(kScheme.size()))) != sha256(key_))
    throw Refusal(401, "the key is missing or wrong");
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it stands in the table of routes
void Service::health(const IncomingRequest& /*request*/, HttpConnection& client) {
  client.respond(200, kJson, R"({"status":"ok"})");
}

void Service::metrics(const IncomingRequest& /*request*/, HttpConnection& client) {
  client.respond(200, "text/plain; version=0.0.4", meters_.text(admission_));
}

void Service::models(const IncomingRequest& /*request*/, HttpConnection& client) {
  client.respond(200, kJson, to_json(upstream_->models(client.abandonment().get_token())));
}

void Service::check(const IncomingRequest& request, HttpConnection& client) {
  if (!policy_) throw Refusal(404, "this server has no policy; start it with --guard");
  const Admission::Ticket ticket(admission_, client.abandonment().get_token());
  const guard::Case subject = guard::read_case(body_of(request), guard::Stage::input);
  const guard::Review decided = review(*policy_, subject);
  witness_for("")(subject, decided);
  client.respond(200, kJson, to_json(to_value(decided, subject)));
}

void Service::complete(const IncomingRequest& request, HttpConnection& client) {
  const std::stop_token cancel = client.abandonment().get_token();
  const Admission::Ticket ticket(admission_, cancel);
  const Call call(request.path == "/v1/chat/completions", body_of(request));
  Value counted;  // some servers give a running count in every chunk
  const auto sink = [&](const Value& piece) {
    if (const Value* usage = piece.find("usage"); usage != nullptr && usage->is_map()) counted = piece;
    if (call.streams) return send_event(client, to_json(piece));
    client.respond(200, kJson, to_json(piece));
    return true;
  };
  if (policy_) {
    answer_behind_rails(call, sink, cancel);
  } else {
    upstream_->answer(call, sink, cancel);
  }
  meters_.count_usage(counted);
  if (call.streams ? !send_event(client, "[DONE]") : client.status() == 0)
    throw Refusal(kClientGone, "the client has gone");
}

void Service::answer_behind_rails(const Call& call, const Upstream::Sink& sink,
                                  const std::stop_token& cancel) {
  const ScreenedCall screened = screen_input(*policy_, call, witness_for(call.id));
  if (screened.review.blocks()) {
    sink(answer_to_blocked(screened));
    return;
  }
  OutputScreen screen(*policy_, screened, witness_for(call.id));
  const auto send = [&](const Value& passed) { return passed.is_null() || sink(passed); };
  try {
    upstream_->answer(
        screened.call,
        [&](const Value& piece) { return send(screen.pass(piece)) && !screen.has_blocked_all(); }, cancel);
    if (!cancel.stop_requested()) send(screen.finish());
  } catch (...) {
    screen.abandon();
    throw;
  }
  screen.abandon();
}

Witness Service::witness_for(std::string request) {
  return [this, request = std::move(request)](const guard::Case& subject, const guard::Review& decided) {
    if (audit_) audit_->record(*policy_, subject, decided, request);
    meters_.count_decision(subject.stage, decided);
  };
}

}  // namespace assay
