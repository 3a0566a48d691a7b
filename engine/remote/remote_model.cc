#include "engine/remote/remote_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "engine/remote/dispatcher.h"
#include "engine/remote/plan.h"
#include "engine/remote/sampler.h"
#include "engine/remote/served_model.h"
#include "engine/remote/window.h"
#include "engine/text/tokenizer_files.h"

namespace assay {
namespace {

constexpr size_t kMostConcurrency = 1024;  // each has a thread
constexpr size_t kLongestTimeoutSeconds = 86'400;

template <class Planned, class Request, class Plan>
std::shared_ptr<std::vector<Planned>> plan_each(const std::vector<Request>& requests, const Plan& plan) {
  auto planned = std::make_shared<std::vector<Planned>>(requests.size());
  ThreadPool(std::min(usable_cores(), requests.size()))
      .for_each(requests.size(), [&](size_t i, size_t /*worker*/) { (*planned)[i] = plan(requests[i]); });
  return planned;
}

class RemoteModel final : public LanguageModel {
 public:
  RemoteModel(const std::string& url, const RemoteOptions& options)
      : server_(Endpoint(url, options.key_variables, std::chrono::seconds(options.timeout_seconds)),
                options.retries),
        served_(find_served_model(server_, options.model_name)),
        files_(options.tokenizer.empty() ? std::nullopt : std::optional(ModelFiles::open(options.tokenizer))),
        tokenizer_(files_ ? std::make_unique<ModelTokenizer>(*files_) : nullptr),
        window_(choose_window(options.max_length, served_.window, files_)),
        plain_(server_, choose_dialect(server_, served_, options.api, {})),
        scorer_(server_, served_.name),
        dispatcher_(options.concurrency) {}

  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    if (const std::string why = why_it_cannot_score(); !why.empty()) {
      throw bad_input({server_.endpoint().base()}, why,
                      "Choose suites that generate text, or a server that scores prompts, such as vLLM.");
    }
    const auto planned = plan_each<ScoringPlan>(requests, [&](const ScoreRequest& request) {
      return plan_scoring(request, tokenizer_.get(), window_.to_score);
    });
    std::vector<size_t> parts;
    for (const ScoringPlan& plan : *planned) parts.push_back(plan.scores.size());
    const auto ask = [this, planned](size_t request, size_t part, const std::stop_token& cancel) {
      auto& [text, tokens, scores] = (*planned)[request];
      return review(tokenizer_
                        ? scorer_.score_tokens(tokens.passages[part], cancel, scores[part])
                        : scorer_.score_text(text.context, text.continuations[part], cancel, scores[part]),
                    plain_.dialect(), cancel);
    };
    return submit<ScoreResult>(std::move(parts), ask,
                               [planned](size_t request) { return (*planned)[request].result(); });
  }

  GenerateStream generate(const std::vector<GenerateRequest>& requests) override {
    const auto planned = plan_each<GenerationPlan>(requests, [&](const GenerateRequest& request) {
      return plan_generation(request, tokenizer_.get(), window_.to_generate, chat_only());
    });
    Sampler* const chat = std::ranges::any_of(*planned, &GenerationPlan::chat) ? &chat_sampler() : nullptr;
    std::vector<size_t> parts;
    for (const GenerateRequest& request : requests) {
      parts.push_back(request.samples);
      if (chat_only() && request.messages.empty() && !warned_of_chat_.exchange(true)) {
        log_warning(server_.endpoint().base() +
                    ": each prompt goes to the chat API as a user's message, which changes the results");
      }
    }
    const auto ask = [this, planned, chat](size_t request, size_t sample, const std::stop_token& cancel) {
      GenerationPlan& plan = (*planned)[request];
      Sampler& sampler = plan.chat ? *chat : plain_;
      Question question = plan.question;
      question.key = subkey(question.key, sample);
      return review(sampler.draw(question, plan.opens_thinking, cancel, plan.result.replies[sample]),
                    sampler.dialect(), cancel);
    };
    return submit<GenerateResult>(
        std::move(parts), ask, [planned](size_t request) { return std::move((*planned)[request].result); });
  }

  DecodeStream decode(const std::vector<DecodeRequest>& /*requests*/) override {
    throw bad_input({server_.endpoint().base()}, "a server does not decode token by token",
                    "Give --model a Hugging Face id or a folder.");
  }

  std::string why_it_cannot_score() override {
    if (chat_only()) return "the chat API gives no log-probabilities for a prompt";
    const std::scoped_lock lock(mutex_);
    if (!cannot_score_) {
      dispatcher_.run([&](const std::stop_token& cancel) {
        cannot_score_ = scorer_.why_it_cannot(tokenizer_.get(), cancel);
      });
    }
    return cannot_score_.value_or("");
  }

  ModelIdentity identity() const override {
    ModelIdentity identity = identity_of(server_.endpoint(), plain_.dialect());
    identity.window = window_.known ? window_.to_generate : 0;
    if (!files_) return identity;
    identity.vocabulary = tokenizer_->plain().vocabulary_size();
    for (const std::string& name : prompt_files(*files_)) identity.digests[name] = files_->digest(name);
    return identity;
  }

  Work work() const override { return server_.work(); }

 private:
  bool chat_only() const { return plain_.dialect().chat; }

  // Not every model behind the completions API has a chat template, so this is probed when it is first
  // needed.
  Sampler& chat_sampler() {
    if (chat_only()) return plain_;
    const std::scoped_lock lock(mutex_);
    if (!chat_) {
      dispatcher_.run([&](const std::stop_token& cancel) {
        chat_ = std::make_unique<Sampler>(server_, choose_dialect(server_, served_, ServerApi::chat, cancel));
      });
    }
    return *chat_;
  }

  std::string review(const Outcome& outcome, const Dialect& dialect, const std::stop_token& cancel) {
    return server_.review(outcome, cancel, [&] { return probe(server_.endpoint(), dialect, cancel); });
  }

  template <class Result>
  std::shared_ptr<ResultStream<Result>> submit(std::vector<size_t> parts, decltype(Batch::ask) ask,
                                               const std::function<Result(size_t)>& result_of) {
    const auto stream = std::make_shared<ResultStream<Result>>(parts.size());
    const auto deliver = [stream, result_of](size_t request, const std::string& error) {
      Result result = error.empty() ? result_of(request) : Result();
      result.request = request;
      result.error = error;
      stream->push(std::move(result));
    };
    const auto fail = [stream](const std::exception_ptr& failure) { stream->fail(failure); };
    const std::stop_source cancel = dispatcher_.submit({std::move(parts), std::move(ask), deliver, fail});
    // The caller's pointer is counted apart, so that dropping it hangs up at once.
    return {stream.get(), [stream, cancel](ResultStream<Result>* /*dropped*/) { cancel.request_stop(); }};
  }

  Server server_;
  ServedModel served_;
  std::optional<ModelFiles> files_;
  std::unique_ptr<ModelTokenizer> tokenizer_;
  RemoteWindow window_;
  Sampler plain_;  // for prompts that are not conversations
  EchoScorer scorer_;
  std::atomic<bool> warned_of_chat_ = false;

  std::mutex mutex_;
  std::unique_ptr<Sampler> chat_;
  std::optional<std::string> cannot_score_;

  Dispatcher dispatcher_;  // last, since its threads use the rest
};

void expect_within(const char* flag, size_t given, size_t most) {
  if (given >= 1 && given <= most) return;
  throw bad_input({flag}, fmt::format("{} is out of range", given), fmt::format("Give 1 to {}.", most));
}

}  // namespace

bool is_server_url(std::string_view model) {
  const std::string lower = to_lower(model);
  return lower.starts_with("http://") || lower.starts_with("https://");
}

std::unique_ptr<LanguageModel> open_remote_model(const std::string& url, const RemoteOptions& options) {
  expect_within("--concurrency", options.concurrency, kMostConcurrency);
  expect_within("--timeout", options.timeout_seconds, kLongestTimeoutSeconds);
  return std::make_unique<RemoteModel>(url, options);
}

}  // namespace assay
