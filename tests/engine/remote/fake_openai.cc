#include "tests/engine/remote/fake_openai.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>

#include "base/json.h"
#include "base/text.h"
#include "tests/base/net/loopback.h"

namespace assay::testing {

struct FakeOpenAi::State {
  FakeAnswer list_models() const {
    if (settings.models.empty()) return {.status = 404, .error = "Not Found"};
    Value::List entries;
    for (const std::string& name : settings.models) {
      entries.emplace_back(Value::Map{{"id", name},
                                      {"owned_by", settings.owner},
                                      {"max_model_len", settings.window ? *settings.window : Value()}});
    }
    return {.body = to_json(Value::Map{{"data", entries}})};
  }

  FakeAnswer choose_answer(FakeRequest request) {
    const std::scoped_lock lock(mutex);
    if (request.path != "/v1/models") log.push_back(request);
    const std::string authorization = request.headers["authorization"];
    if (!settings.key.empty() && authorization != "Bearer " + settings.key)
      return {.status = 401, .error = "Incorrect key: " + authorization};
    if (request.path == "/v1/models") return list_models();
    if (!(settings.completions && request.path == "/v1/completions") &&
        !(settings.chat && request.path == "/v1/chat/completions")) {
      return {.status = 404, .error = "Not Found"};
    }
    if (!settings.models.empty() && std::ranges::count(settings.models, request["model"].text()) == 0)
      return {.status = 404, .error = "The model does not exist."};
    if (next.empty()) return script(request);
    FakeAnswer answer = std::move(next.front());
    next.pop_front();
    return answer;
  }

  void answer(const httplib::Request& in, httplib::Response& out) {
    const size_t mark = in.target.find('?');
    FakeRequest request{in.path, mark == std::string::npos ? "" : in.target.substr(mark + 1)};
    for (const auto& [name, value] : in.headers) request.headers[to_lower(name)] = value;
    if (!in.body.empty()) request.body = parse_json(in.body, {});

    const FakeAnswer answer = choose_answer(request);
    out.status = answer.status;
    if (answer.retry_after) out.set_header("Retry-After", std::to_string(*answer.retry_after));
    const std::string body = fake_body(request, answer, settings);
    const std::string sent = body.substr(0, answer.cut_after.value_or(answer.stall ? 0 : body.size()));
    out.set_chunked_content_provider(body.starts_with('{') ? "application/json" : "text/event-stream",
                                     [this, sent, answer](size_t /*offset*/, httplib::DataSink& sink) {
                                       if (!sent.empty()) sink.write(sent.data(), sent.size());
                                       while (answer.stall && !loopback.stopping && sink.is_writable())
                                         std::this_thread::sleep_for(std::chrono::milliseconds(5));
                                       if (answer.stall || answer.cut_after) return false;
                                       sink.done();
                                       return true;
                                     });
  }

  FakeSettings settings;
  std::mutex mutex;
  Script script = [](const FakeRequest& /*request*/) { return FakeAnswer(); };
  std::deque<FakeAnswer> next;
  std::vector<FakeRequest> log;
  Loopback loopback{std::bind_front(&State::answer, this)};  // last, so that it stops first
};

FakeOpenAi::FakeOpenAi(FakeSettings settings) : state_(std::make_unique<State>()) {
  const std::scoped_lock lock(state_->mutex);
  state_->settings = std::move(settings);
}

FakeOpenAi::~FakeOpenAi() = default;

std::string FakeOpenAi::url() const { return state_->loopback.url(); }

void FakeOpenAi::script(Script script) {
  const std::scoped_lock lock(state_->mutex);
  state_->script = std::move(script);
}

void FakeOpenAi::answer_next(FakeAnswer answer) {
  const std::scoped_lock lock(state_->mutex);
  state_->next.push_back(std::move(answer));
}

std::vector<FakeRequest> FakeOpenAi::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->log;
}

void FakeOpenAi::forget_requests() {
  const std::scoped_lock lock(state_->mutex);
  state_->log.clear();
}

}  // namespace assay::testing
