#include "engine/builtin/builtin_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "base/machine.h"
#include "base/thread_pool.h"
#include "engine/builtin/decode_job.h"
#include "engine/builtin/engine_thread.h"
#include "engine/builtin/generate_job.h"
#include "engine/builtin/score_job.h"
#include "engine/platform/memory_budget.h"

namespace assay {
namespace {

// Enough to keep a few prompts warm from one submission to the next.
constexpr size_t kIdleTokens = 2048;
// Enough for the five shots of each of MMLU's 57 subjects.
constexpr size_t kKeptTokens = 49152;

class BuiltinModel final : public LanguageModel {
 public:
  // The cheap checks come before the weights are downloaded.
  BuiltinModel(const std::string& model, const EngineOptions& options)
      : options_(options),
        platform_(choose_platform(options)),
        source_(model),
        window_(choose_window()),
        limits_(choose_limits()) {
    if (!options.random_weights) {
      tokenizer_.emplace(source_.files());
      source_.open_checkpoint().warn_of_unused_weights();
      limits_ = choose_limits();
    }
    for (size_t replica = 0; replica < platform_->replicas(); ++replica) {
      replicas_.emplace_back(limits_, options.tensor_parallel, [this, replica](const Seat& seat) {
        return platform_->start(source_, replica, seat, limits_.cache_tokens);
      });
    }
  }

  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    const ModelTokenizer& tokenizer = text_tokenizer();
    std::vector<TokenizedRequest> tokenized(requests.size());
    ThreadPool(std::min(threads(), requests.size()))
        .for_each(requests.size(), [&](size_t i, size_t /*worker*/) {
          tokenized[i] = tokenize_request(requests[i], tokenizer, window_);
          for (const Passage& passage : tokenized[i].passages) check(passage, requests[i].origin);
        });
    auto stream = std::make_shared<ResultStream<ScoreResult>>(requests.size());
    const std::vector<size_t> cuts = cut_evenly(tokenized, replicas_.size());
    for (size_t part = 0; part < replicas_.size(); ++part) {
      if (cuts[part] == cuts[part + 1]) continue;
      const auto at = [&](size_t index) { return std::make_move_iterator(tokenized.data() + index); };
      next_replica().submit(
          std::make_unique<ScoreJob>(std::vector(at(cuts[part]), at(cuts[part + 1])), cuts[part], stream));
    }
    return stream;
  }

  GenerateStream generate(const std::vector<GenerateRequest>& requests) override {
    const ModelTokenizer& tokenizer = text_tokenizer();
    std::vector<TokenizedPrompt> prompts(requests.size());
    ThreadPool(std::min(threads(), requests.size()))
        .for_each(requests.size(), [&](size_t i, size_t /*worker*/) {
          prompts[i] = tokenize_prompt(requests[i], tokenizer, window_);
          check({prompts[i].tokens, {}, requests[i].max_tokens}, requests[i].origin);
        });
    auto stream = std::make_shared<ResultStream<GenerateResult>>(requests.size());
    // Dealt out in turn, since no one knows which replies will be long.
    for (size_t first = 0; first < std::min(replicas_.size(), requests.size()); ++first) {
      auto job = std::make_unique<GenerateJob>(tokenizer.plain(), tokenizer.ends(), stream);
      for (size_t i = first; i < requests.size(); i += replicas_.size())
        job->add(requests[i], std::move(prompts[i]), i);
      next_replica().submit(std::move(job));
    }
    return stream;
  }

  DecodeStream decode(const std::vector<DecodeRequest>& requests) override {
    size_t tokens = 0;
    for (const DecodeRequest& request : requests) {
      const Passage passage{.context = request.prompt, .to_decode = request.tokens};
      if (request.prompt.empty() || request.tokens == 0 || passage.tokens_fed() > window_) {
        throw bad_input({},
                        fmt::format("cannot decode {} tokens after a prompt of {}", request.tokens,
                                    request.prompt.size()),
                        fmt::format("Make each at least 1, and keep them within the window of {}.", window_));
      }
      check(passage, {});
      tokens += request.tokens;
    }
    auto stream = std::make_shared<ResultStream<DecodedToken>>(tokens);
    for (size_t i = 0; i < requests.size(); ++i)
      next_replica().submit(std::make_unique<DecodeJob>(requests[i], i, stream));
    return stream;
  }

  ModelIdentity identity() const override {
    const ModelFiles& files = source_.files();
    std::vector<std::string> names = {"config.json"};
    if (const auto& checkpoint = source_.checkpoint()) {
      names.insert(names.end(), checkpoint->file_names().begin(), checkpoint->file_names().end());
      for (const char* name : {"tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
                               "generation_config.json", "chat_template.jinja"}) {
        if (files.find(name)) names.emplace_back(name);
      }
    }
    std::vector<std::string> digests(names.size());
    ThreadPool(threads()).for_each(names.size(),
                                   [&](size_t i, size_t /*worker*/) { digests[i] = files.digest(names[i]); });

    ModelIdentity identity{.name = files.name(),
                           .revision = files.revision(),
                           .family = std::string(source_.family()),
                           .tensor_parallel = options_.tensor_parallel,
                           .window = window_,
                           .vocabulary = architecture().vocabulary,
                           .replicas = replicas_.size(),
                           .batch_tokens = limits_.batch_tokens,
                           .cache_tokens = limits_.cache_tokens};
    platform_->describe(identity);
    for (size_t i = 0; i < names.size(); ++i) identity.digests[names[i]] = digests[i];
    return identity;
  }

  Work work() const override {
    Work total;
    for (const EngineThread& replica : replicas_) {
      const Work own = replica.work();
      total = {total.tokens_requested + own.tokens_requested, total.tokens_planned + own.tokens_planned,
               total.tokens_computed + own.tokens_computed};
    }
    return total;
  }

 private:
  const Architecture& architecture() const { return source_.whole().architecture; }
  size_t threads() const { return options_.threads.value_or(usable_cores()); }
  EngineThread& next_replica() { return replicas_[turn_++ % replicas_.size()]; }

  const ModelTokenizer& text_tokenizer() const {
    if (tokenizer_) return *tokenizer_;
    throw bad_input({"--random-weights"}, "random weights give neither scores nor text",
                    "Use them to measure speed alone.");
  }

  size_t choose_window() const {
    const size_t window = options_.max_length.value_or(architecture().window);
    if (window > architecture().window) {
      throw bad_input({"--max-length"}, fmt::format("{} is more than the model's window", window),
                      fmt::format("Ask for at most {}.", architecture().window));
    }
    return window;
  }

  SchedulerLimits choose_limits() const {
    if (options_.tensor_parallel > most_ranks(architecture())) {
      throw bad_input({"--tp"},
                      fmt::format("{} ranks cannot share {} query heads", options_.tensor_parallel,
                                  architecture().attention.heads),
                      fmt::format("Ask for at most {}.", most_ranks(architecture())));
    }
    // One full window, with room beside it for many streams that decode together.
    const size_t batch_tokens = platform_->batch_tokens();
    const size_t ample =
        window_ + kIdleTokens + 32 * batch_tokens + (options_.keeps_shared_prefixes ? kKeptTokens : 0);
    SchedulerLimits limits{
        batch_tokens, budget_cache_tokens(source_, *platform_, options_.cache_tokens, ample), kIdleTokens};
    limits.keeps_shared_prefixes = options_.keeps_shared_prefixes;
    if (const auto& rope = architecture().rope) limits.long_rope_after = rope->long_after;
    return limits;
  }

  void check(const Passage& passage, const Place& origin) const {
    if (passage.tokens_fed() > limits_.cache_tokens) {
      throw bad_input(origin,
                      fmt::format("this needs {} tokens in the KV cache, which holds {}",
                                  passage.tokens_fed(), limits_.cache_tokens),
                      "Raise --cache-tokens, or cut long prompts with --max-length.");
    }
    for (const std::span<const Token> tokens : {passage.context, passage.continuation}) {
      const auto foreign = std::ranges::find_if(
          tokens, [&](Token token) { return static_cast<size_t>(token) >= architecture().vocabulary; });
      if (foreign == tokens.end()) continue;
      throw bad_input(origin,
                      fmt::format("this has token {}, but the model knows only {} tokens", *foreign,
                                  architecture().vocabulary),
                      "Check that tokenizer.json and the weights belong to the same model.");
    }
  }

  EngineOptions options_;
  std::unique_ptr<Platform> platform_;
  ModelSource source_;
  size_t window_;
  SchedulerLimits limits_;
  std::optional<ModelTokenizer> tokenizer_;
  std::atomic<size_t> turn_ = 0;
  std::deque<EngineThread> replicas_;
};

}  // namespace

std::unique_ptr<LanguageModel> open_builtin_model(const std::string& model, const EngineOptions& options) {
  return std::make_unique<BuiltinModel>(model, options);
}

}  // namespace assay
