#include "engine/remote/exchange.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/net/event_stream.h"
#include "base/net/retry.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr const char* kCheckServer = "Check the address and the server's log, and repeat the command.";
constexpr const char* kReported = "the server reported an error: ";
constexpr int kNotImplemented = 501;

// With these as its finish_reason, it was the server that ended a reply, not the model.
constexpr std::array<std::string_view, 4> kGivenUp = {"abort", "cancelled", "error",
                                                      "insufficient_system_resource"};

std::optional<Value> try_json(std::string_view text) {
  try {
    return parse_json(text, {});
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The message of a JSON error, or else the text as it stands.
std::string words_in(const Endpoint& endpoint, std::string_view text) {
  return endpoint.quote(error_message(try_json(text).value_or(text)));
}

// Why this is no answer, or empty.
std::string flaw_in(const Endpoint& endpoint, const std::optional<Value>& answer) {
  if (!answer) return "the server's answer is not JSON";
  return is_error(*answer) ? kReported + endpoint.quote(error_message(*answer)) : "";
}

Failure spoilt(const Endpoint& endpoint, const HttpResponse& response, std::string problem) {
  return {run_failure({endpoint.base()}, std::move(problem), kCheckServer), response.status, true,
          response.retry_after};
}

Error error_of(const Endpoint& endpoint, const HttpResponse& response) {
  const Place place{endpoint.base()};
  if (response.breakdown) {
    return run_failure(place, endpoint.without_secrets(response.breakdown->problem()),
                       response.breakdown->remedy());
  }
  // Its words are left out, since they tend to show a part of the key.
  if (response.status == 401)
    return bad_input(place, "the server refuses access (HTTP 401)", endpoint.access_remedy());

  std::string problem = fmt::format("the server answered HTTP {}", response.status);
  const std::string words = words_in(endpoint, response.body);
  if (!words.empty() && !words.starts_with('<')) problem += ": " + words;  // not a proxy's page of HTML
  if (may_pass(response)) {
    return run_failure(place, problem,
                       response.status == 429 ? "Lower --concurrency, or check your quota." : kCheckServer);
  }
  return bad_input(
      place, problem,
      response.status == 403 ? endpoint.access_remedy() : "Check the address, --model-name and --api.");
}

Failure failure_in(const Endpoint& endpoint, const HttpResponse& response) {
  return {error_of(endpoint, response), response.status,
          may_pass(response) && response.status != kNotImplemented, response.retry_after};
}

// Turns a body into chunks. Its first byte tells events from plain JSON more surely than its content type
// does.
class ChunkReader {
 public:
  ChunkReader(const Endpoint& endpoint, const std::function<bool(const Chunk&)>& receive)
      : endpoint_(endpoint), receive_(receive) {}

  // Returns whether more is wanted.
  bool add(std::string_view bytes) {
    if (received_ += bytes.size(); received_ > kMostAnswerBytes) {
      flaw_ = fmt::format("the reply has more than the limit of {} MiB", kMostAnswerBytes >> 20);
      return false;
    }
    if (!events_) {
      held_ += bytes;
      const std::string_view start = strip_left(held_);
      if (start.empty() || start.starts_with('{')) return true;
      events_.emplace();
      bytes = held_;
    }
    for (const ServerEvent& event : events_->feed(bytes)) {
      if (event.type == "error") {
        flaw_ = kReported + words_in(endpoint_, event.data);
      } else if (const std::string_view data = strip(event.data); !data.empty() && data != "[DONE]") {
        read(data);
      }
      if (over()) return false;
    }
    return true;
  }

  // At the body's orderly end, where the last event may lack its blank line.
  void flush() {
    if (over()) return;
    if (events_) {
      add("\n\n");
    } else {
      read(held_);
    }
  }

  Outcome outcome(const HttpResponse& response) const {
    if (!flaw_.empty()) return spoilt(endpoint_, response, flaw_);
    if (hung_up_) return std::nullopt;
    if (finish_reason_ == "content_filter")
      return unusable(endpoint_, "the server's content filter withheld the reply", kCheckServer);
    // Only the usage can be lost after this.
    if (!finish_reason_.empty()) return std::nullopt;
    if (!response.ok()) return failure_in(endpoint_, response);
    return spoilt(endpoint_, response, "the reply ended with no finish_reason");
  }

 private:
  bool over() const { return hung_up_ || !flaw_.empty(); }

  void read(std::string_view json) {
    const std::optional<Value> answer = try_json(json);
    flaw_ = flaw_in(endpoint_, answer);
    if (!answer || over()) return;
    const Chunk chunk = read_chunk(*answer);
    if (std::ranges::count(kGivenUp, chunk.finish_reason) > 0) {
      flaw_ = fmt::format("the server gave up on the reply ({})", chunk.finish_reason);
      return;
    }
    if (!chunk.finish_reason.empty()) finish_reason_ = chunk.finish_reason;
    // Once the reply is whole, the usage and an open connection are worth waiting for.
    hung_up_ = !receive_(chunk) && finish_reason_.empty();
  }

  const Endpoint& endpoint_;
  const std::function<bool(const Chunk&)>& receive_;
  size_t received_ = 0;
  std::string held_;
  std::optional<EventStreamParser> events_;
  std::string finish_reason_;
  std::string flaw_;
  bool hung_up_ = false;
};

}  // namespace

Failure unusable(const Endpoint& endpoint, std::string problem, std::string remedy) {
  return {bad_input({endpoint.base()}, std::move(problem), std::move(remedy)), 200};
}

Outcome fetch_answer(const Endpoint& endpoint, const HttpRequest& request, Value& answer) {
  const HttpResponse response = send(request);
  if (!response.ok()) return failure_in(endpoint, response);
  const std::optional<Value> parsed = try_json(response.body);
  if (std::string flaw = flaw_in(endpoint, parsed); !flaw.empty())
    return spoilt(endpoint, response, std::move(flaw));
  answer = parsed.value_or(Value());
  return std::nullopt;
}

Outcome stream_reply(const Endpoint& endpoint, HttpRequest request,
                     const std::function<bool(const Chunk&)>& receive) {
  ChunkReader reader(endpoint, receive);
  request.receive = [&](const HttpResponse& /*head*/, std::string_view bytes) { return reader.add(bytes); };
  const HttpResponse response = send(request);
  if (response.ok()) reader.flush();
  return reader.outcome(response);
}

}  // namespace assay
