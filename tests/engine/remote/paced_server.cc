#include "tests/engine/remote/paced_server.h"

#include <condition_variable>
#include <mutex>

#include "base/json.h"
#include "tests/base/net/loopback.h"
#include "tests/engine/remote/fake_openai.h"

namespace assay::testing {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

// An empty one, one for each token, and then the ending.
std::vector<std::string> events_for(const FakeRequest& request, size_t tokens) {
  FakeAnswer answer{.text = "word"};
  for (size_t i = 0; i < tokens; ++i) answer.text += " word";
  std::string body = fake_body(request, answer);
  std::vector<std::string> events;
  while (events.size() <= tokens) {
    events.push_back(body.substr(0, body.find("\n\n") + 2));
    body.erase(0, events.back().size());
  }
  events.push_back(body);
  return events;
}

}  // namespace

struct PacedServer::State {
  explicit State(const Pace& given) : pace(given) {}

  // Returns when its first token is due.
  Clock::time_point admit(Clock::time_point came) {
    std::unique_lock lock(mutex);
    if (arrivals++ == pace.stalls_at) stalled_until = came + pace.stall;
    most_open = std::max(most_open, ++open);
    if (most_open == pace.gathers) gathered.notify_all();
    gathered.wait_for(lock, std::chrono::seconds(30), [&] { return most_open >= pace.gathers; });
    return std::max(came, stalled_until) + pace.first_token;
  }

  void stream(const FakeRequest& request, Clock::time_point came, httplib::DataSink& sink) {
    const auto tokens = static_cast<size_t>(request["max_tokens"].integer());
    const std::vector<std::string> events = events_for(request, tokens);
    const auto write = [&](size_t i) { sink.write(events[i].data(), events[i].size()); };
    write(0);
    Clock::time_point due = admit(came);
    std::vector<Clock::time_point> times;
    for (size_t i = 1; i <= tokens; ++i, due += pace.each_token) {
      std::this_thread::sleep_until(due);
      times.push_back(Clock::now());
      write(i);
    }
    const std::scoped_lock lock(mutex);
    --open;
    replies.push_back({Milliseconds(times.front() - came).count(),
                       Milliseconds(times.back() - times.front()).count() / static_cast<double>(tokens - 1)});
    write(tokens + 1);
  }

  void answer(const httplib::Request& in, httplib::Response& out) {
    const Clock::time_point came = Clock::now();
    if (in.path == "/v1/models") return out.set_content(R"({"data": [{"id": "paced"}]})", "application/json");
    const FakeRequest request{.path = in.path, .body = parse_json(in.body, {})};
    if (request.prompt() == "Hello") return out.set_content(fake_body(request, {}), "text/event-stream");
    out.set_chunked_content_provider("text/event-stream",
                                     [this, request, came](size_t /*offset*/, httplib::DataSink& sink) {
                                       stream(request, came, sink);
                                       sink.done();
                                       return true;
                                     });
  }

  Pace pace;
  std::mutex mutex;
  std::condition_variable gathered;
  size_t arrivals = 0;
  size_t open = 0;
  size_t most_open = 0;
  Clock::time_point stalled_until;
  std::vector<PacedReply> replies;
  Loopback loopback{std::bind_front(&State::answer, this), pace.threads};  // last, so that it stops first
};

PacedServer::PacedServer(const Pace& pace) : state_(std::make_unique<State>(pace)) {}
PacedServer::~PacedServer() = default;

std::string PacedServer::url() const { return state_->loopback.url(); }

std::vector<PacedReply> PacedServer::replies() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->replies;
}

size_t PacedServer::most_at_once() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->most_open;
}

}  // namespace assay::testing
