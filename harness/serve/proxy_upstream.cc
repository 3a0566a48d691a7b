#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/net/event_stream.h"
#include "engine/remote/endpoint.h"
#include "harness/serve/upstream.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

// Of one answer or one event.
constexpr size_t kMostBytes = size_t{64} << 20;

class Proxy final : public Upstream {
 public:
  explicit Proxy(const RunOptions& options)
      : endpoint_(options.model, options.server.key_variables,
                  std::chrono::seconds(options.server.timeout_seconds)),
        model_name_(options.server.model_name) {}

  Value models(const std::stop_token& cancel) override {
    return fetch(endpoint_.request("/models", {}, cancel));
  }

  void answer(const Call& call, const Sink& sink, const std::stop_token& cancel) override {
    Value::Map body = call.body.value().map();
    if (!model_name_.empty()) set_member(body, "model", model_name_);
    const HttpRequest request =
        endpoint_.request(call.is_chat ? "/chat/completions" : "/completions", body, cancel);
    if (call.streams) return relay(request, call.choices(), sink);
    if (const Value whole = fetch(request); !cancel.stop_requested()) sink(whole);
  }

 private:
  Value fetch(HttpRequest request) const {
    std::string body;
    request.receive = [&](const HttpResponse& /*head*/, std::string_view bytes) {
      expect_bounded((body += bytes).size());
      return true;
    };
    return was_answered(request) ? read(body) : Value();
  }

  void relay(HttpRequest request, size_t choices, const Sink& sink) const {
    EventStreamParser parser;
    size_t unparsed = 0;
    bool has_ended = false;
    request.receive = [&](const HttpResponse& /*head*/, std::string_view bytes) {
      expect_bounded(unparsed += bytes.size());
      for (const ServerEvent& event : parser.feed(bytes)) {
        unparsed = 0;
        if (event.data == "[DONE]") {
          has_ended = true;
        } else if (const Value chunk = read(event.data); !sink(chunk)) {
          has_ended = true;
          return false;
        } else {
          // Some servers send no [DONE].
          choices -= std::min(choices, choices_ended_by(chunk));
          has_ended |= choices == 0;
        }
      }
      return true;
    };
    if (was_answered(request) && !has_ended) throw Refusal(502, "the upstream server's stream ended early");
  }

  static size_t choices_ended_by(const Value& chunk) {
    const Value choices = at(chunk, {"choices"});
    if (!choices.is_list()) return 0;
    return std::ranges::count_if(choices.list(), [](const Value& choice) {
      const Value reason = at(choice, {"finish_reason"});
      return reason.is_text() && !reason.text().empty();
    });
  }

  static void expect_bounded(size_t bytes) {
    if (bytes > kMostBytes) throw Refusal(502, "the upstream server's answer is too long");
  }

  // False if it was cancelled.
  bool was_answered(const HttpRequest& request) const {
    const HttpResponse response = send(request);
    if (request.cancel.stop_requested()) return false;
    if (response.ok()) return true;
    if (response.breakdown)
      throw Refusal(502, "the upstream server failed: " + endpoint_.quote(response.breakdown->problem()));
    // The key that it refuses is not the client's.
    if (response.status == 401 || response.status == 403 || response.status < 400)
      throw Refusal(502, fmt::format("the upstream server gave this one status {}", response.status));
    throw Refusal(response.status, "upstream: " + complaint_in(response.body));
  }

  std::string complaint_in(const std::string& body) const {
    try {
      const Value message = at(parse_json(body, {}), {"error", "message"});
      return endpoint_.quote(message.is_text() ? message.text() : body);
    } catch (const Error&) {
      return endpoint_.quote(body);
    }
  }

  Value read(const std::string& json) const {
    Value answer;
    try {
      answer = parse_json(json, {});
    } catch (const Error&) {
      // The parser's words would quote text that no rail has seen.
      answer = {};
    }
    if (!answer.is_map()) throw Refusal(502, "the upstream server's answer is no JSON object");
    if (!at(answer, {"error"}).is_null()) throw Refusal(502, "upstream: " + complaint_in(json));
    return answer;
  }

  Endpoint endpoint_;
  std::string model_name_;
};

}  // namespace

std::unique_ptr<Upstream> proxy_upstream(const RunOptions& options) {
  return std::make_unique<Proxy>(options);
}

}  // namespace assay
