#include "engine/builtin/builtin_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "base/thread_pool.h"
#include "engine/builtin/decode_job.h"
#include "engine/builtin/engine_thread.h"
#include "engine/builtin/generate_job.h"
#include "engine/builtin/model_setup.h"
#include "engine/builtin/rate_job.h"
#include "engine/builtin/score_job.h"

namespace assay {
namespace {

class BuiltinModel final : public LanguageModel {
 public:
  BuiltinModel(const std::string& model, const EngineOptions& options) : setup_(model, options) {
    for (size_t replica = 0; replica < setup_.replicas(); ++replica)
      replicas_.emplace_back(setup_.limits(), options.tensor_parallel, setup_.starter(replica),
                             setup_.make_drafter(replica));
  }

  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    const ModelTokenizer& tokenizer = setup_.tokenizer();
    std::vector<TokenizedRequest> tokenized(requests.size());
    ThreadPool(std::min(setup_.threads(), requests.size()))
        .for_each(requests.size(), [&](size_t i, size_t /*worker*/) {
          tokenized[i] = tokenize_request(requests[i], tokenizer, setup_.window());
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
    const ModelTokenizer& tokenizer = setup_.tokenizer();
    std::vector<TokenizedPrompt> prompts(requests.size());
    ThreadPool(std::min(setup_.threads(), requests.size()))
        .for_each(requests.size(), [&](size_t i, size_t /*worker*/) {
          prompts[i] = tokenize_prompt(requests[i], tokenizer, setup_.window());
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
      if (request.prompt.empty() || request.tokens == 0 || passage.tokens_fed() > setup_.window()) {
        throw bad_input(
            {},
            fmt::format("cannot decode {} tokens after a prompt of {}", request.tokens,
                        request.prompt.size()),
            fmt::format("Make each at least 1, and keep them within the window of {}.", setup_.window()));
      }
      check(passage, {});
      tokens += request.tokens;
    }
    auto stream = std::make_shared<ResultStream<DecodedToken>>(tokens);
    for (size_t i = 0; i < requests.size(); ++i)
      next_replica().submit(std::make_unique<DecodeJob>(requests[i], i, stream));
    return stream;
  }

  RatingStream rate(const std::vector<Token>& tokens, size_t first) override {
    if (first == 0 || first >= tokens.size() || tokens.size() - 1 > setup_.window()) {
      throw bad_input(
          {}, fmt::format("cannot rate {} tokens from number {} on", tokens.size(), first),
          fmt::format("Start after the first, and keep them within the window of {}.", setup_.window()));
    }
    check({.context = tokens}, {});
    auto stream = std::make_shared<ResultStream<RatedToken>>(tokens.size() - first);
    next_replica().submit(std::make_unique<RateJob>(tokens, first, stream));
    return stream;
  }

  ModelIdentity identity() const override { return setup_.identity(); }

  Work work() const override {
    Work total;
    for (const EngineThread& replica : replicas_) total += replica.work();
    return total;
  }

 private:
  EngineThread& next_replica() { return replicas_[turn_++ % replicas_.size()]; }

  void check(const Passage& passage, const Place& origin) const {
    if (passage.tokens_fed() > setup_.limits().cache_tokens) {
      throw bad_input(origin,
                      fmt::format("this needs {} tokens in the KV cache, which holds {}",
                                  passage.tokens_fed(), setup_.limits().cache_tokens),
                      "Raise --cache-tokens, or cut long prompts with --max-length.");
    }
    for (const std::span<const Token> tokens : {passage.context, passage.continuation}) {
      const auto foreign = std::ranges::find_if(tokens, [&](Token token) {
        return static_cast<size_t>(token) >= setup_.architecture().vocabulary;
      });
      if (foreign == tokens.end()) continue;
      throw bad_input(origin,
                      fmt::format("this has token {}, but the model knows only {} tokens", *foreign,
                                  setup_.architecture().vocabulary),
                      "Check that tokenizer.json and the weights belong to the same model.");
    }
  }

  ModelSetup setup_;
  std::atomic<size_t> turn_ = 0;
  std::deque<EngineThread> replicas_;
};

}  // namespace

std::unique_ptr<LanguageModel> open_builtin_model(const std::string& model, const EngineOptions& options) {
  return std::make_unique<BuiltinModel>(model, options);
}

}  // namespace assay
