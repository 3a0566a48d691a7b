#include "guardrails/guarded_model.h"

#include <thread>

#include "base/text.h"
#include "guardrails/check.h"

namespace assay::guard {
namespace {

// Empty unless a rail's failure is what blocked the text.
std::string error_in(const Decision& decision) {
  if (!decision.blocks() || decision.findings.back().error.empty()) return "";
  return "the rail " + excerpt(decision.findings.back().rail) + " failed: " + decision.findings.back().error;
}

// A prompt, whether it is a conversation or a text, as it may go on.
Review screen_prompt(const Policy& policy, std::string& text, Conversation& messages) {
  Review result =
      review(policy, messages.empty() ? case_of_text(Stage::input, text) : Case{Stage::input, messages});
  if (result.blocks()) return result;
  if (messages.empty()) {
    text = result.text;
  } else {
    messages = result.messages;
  }
  return result;
}

Review screen(const Policy& policy, ScoreRequest& request) {
  if (!request.rolling) return screen_prompt(policy, request.context, request.messages);
  Review result;
  for (size_t i = 0; i < request.continuations.size() && !result.blocks(); ++i)
    result = screen_prompt(policy, request.continuations[i], request.messages);
  return result;
}

Review screen(const Policy& policy, GenerateRequest& request) {
  if (request.skips_rails) return {};
  if (!request.retrieved.empty()) {
    Decision decision = check_text(policy, Stage::retrieval, request.retrieved);
    if (decision.blocks()) return review_of(Stage::retrieval, std::move(decision));
    std::string& prompt = request.messages.empty() ? request.prompt : request.messages.back().content;
    if (const size_t at = prompt.rfind(request.retrieved); at != std::string::npos)
      prompt.replace(at, request.retrieved.size(), decision.text);
    request.retrieved = decision.text;
  }
  return screen_prompt(policy, request.prompt, request.messages);
}

ScoreResult refusal_of(const ScoreRequest& /*request*/, const Review& /*review*/) {
  return {.blocked = true};
}

GenerateResult refusal_of(const GenerateRequest& request, const Review& review) {
  return {.replies = std::vector(request.samples, Reply{.text = review.text, .blocked = true})};
}

void screen_replies(const Policy& /*policy*/, const ScoreRequest& /*request*/, ScoreResult& /*result*/) {}

void screen_replies(const Policy& policy, const GenerateRequest& request, GenerateResult& result) {
  if (request.skips_rails) return;
  const Conversation earlier =
      request.messages.empty() ? Conversation{{"user", request.prompt}} : request.messages;
  for (Reply& reply : result.replies) {
    const Decision decision = check_text(policy, Stage::output, reply.text, {request.retrieved, earlier});
    if (result.error.empty()) result.error = error_in(decision);
    if (decision.blocks()) reply = {.blocked = true};
    reply.text = decision.text;
  }
  if (!result.error.empty()) result.replies.clear();
}

// One submission. Its thread passes the model's results on, until they end or the caller lets go.
template <class Request, class Result>
struct Relay {
  explicit Relay(size_t count) : results(count) {}

  void pass_on(const Policy& policy, ResultStream<Result>& source, const std::stop_token& stop) {
    try {
      while (!stop.stop_requested() && !source.finished()) {
        for (Result& result : source.take(std::chrono::milliseconds(20))) {
          screen_replies(policy, passed[result.request], result);
          result.request = places[result.request];
          results.push(std::move(result));
        }
      }
    } catch (...) {
      results.fail(std::current_exception());
    }
  }

  ResultStream<Result> results;
  std::vector<Request> passed;
  std::vector<size_t> places;  // of those, in the submission
  std::jthread thread;
};

class GuardedModel final : public LanguageModel {
 public:
  GuardedModel(std::shared_ptr<LanguageModel> model, std::shared_ptr<const Policy> policy)
      : model_(std::move(model)), policy_(std::move(policy)) {}

  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    return submit(requests, &LanguageModel::score);
  }
  GenerateStream generate(const std::vector<GenerateRequest>& requests) override {
    return submit(requests, &LanguageModel::generate);
  }

  DecodeStream decode(const std::vector<DecodeRequest>& /*requests*/) override {
    throw bad_input({"--guard"}, "rails read text, and this load is of tokens",
                    "Time `assay serve --guard` by its URL.");
  }

  std::string why_it_cannot_score() override { return model_->why_it_cannot_score(); }
  Work work() const override { return model_->work(); }

  ModelIdentity identity() const override {
    ModelIdentity identity = model_->identity();
    identity.guard = policy_->name;
    identity.guard_digest = policy_->digest;
    return identity;
  }

 private:
  template <class Request, class Result>
  std::shared_ptr<ResultStream<Result>> submit(
      const std::vector<Request>& requests,
      std::shared_ptr<ResultStream<Result>> (LanguageModel::*ask)(const std::vector<Request>&)) {
    const auto relay = std::make_shared<Relay<Request, Result>>(requests.size());
    for (size_t place = 0; place < requests.size(); ++place) {
      Request request = requests[place];
      if (const Review verdict = screen(*policy_, request); verdict.blocks()) {
        const std::string error = error_in(verdict.turns.back().decision);
        Result result = error.empty() ? refusal_of(request, verdict) : Result{.error = error};
        result.request = place;
        relay->results.push(std::move(result));
      } else {
        relay->passed.push_back(std::move(request));
        relay->places.push_back(place);
      }
    }
    if (!relay->passed.empty()) {
      relay->thread =
          std::jthread([own = relay.get(), policy = policy_, source = (*model_.*ask)(relay->passed)](
                           const std::stop_token& stop) { own->pass_on(*policy, *source, stop); });
    }
    return {relay, &relay->results};
  }

  std::shared_ptr<LanguageModel> model_;
  std::shared_ptr<const Policy> policy_;
};

}  // namespace

std::unique_ptr<LanguageModel> behind_rails(std::shared_ptr<LanguageModel> model,
                                            std::shared_ptr<const Policy> policy) {
  return std::make_unique<GuardedModel>(std::move(model), std::move(policy));
}

}  // namespace assay::guard
