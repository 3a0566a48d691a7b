#include "engine/builtin/builtin_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/machine.h"
#include "engine/builtin/engine_thread.h"
#include "engine/builtin/memory_budget.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/model/family.h"

namespace assay {
namespace {

// Enough to keep a few prompts warm from one submission to the next.
constexpr size_t kIdleTokens = 2048;

class BuiltinModel final : public LanguageModel {
 public:
  // The members' order is that of the checks: the cheap ones come before the weights are downloaded.
  BuiltinModel(const std::string& model, const EngineOptions& options)
      : kernels_(cpu::choose_kernels(options.instruction_set)),
        threads_(options.threads.value_or(usable_cores())),
        files_(ModelFiles::open(model)),
        config_(read_json_file(files_.require("config.json"))),
        family_(family_of(config_)),
        architecture_(family_.describe(config_)),
        window_(choose_window(options)),
        tokenizer_(files_),
        checkpoint_(files_),
        weights_(family_.locate(config_, architecture_, checkpoint_)),
        limits_(choose_limits(options)),
        engine_(limits_, [this] { return load(); }) {
    checkpoint_.warn_of_unused_weights();
  }

  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    std::vector<TokenizedRequest> tokenized(requests.size());
    ThreadPool(std::min(threads_, requests.size()))
        .for_each(requests.size(), [&](size_t i, size_t /*worker*/) {
          tokenized[i] = tokenize_request(requests[i], tokenizer_, window_);
          check(tokenized[i]);
        });
    auto stream = std::make_shared<ResultStream<ScoreResult>>(requests.size());
    engine_.submit(ScoreJob(std::move(tokenized), stream));
    return stream;
  }

  ModelIdentity identity() const override {
    std::vector<std::string> names = checkpoint_.file_names();
    for (const char* name :
         {"config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"}) {
      if (files_.find(name)) names.emplace_back(name);
    }
    std::vector<std::string> digests(names.size());
    ThreadPool(threads_).for_each(names.size(),
                                  [&](size_t i, size_t /*worker*/) { digests[i] = files_.digest(names[i]); });

    ModelIdentity identity{.name = files_.name(),
                           .revision = files_.revision(),
                           .family = std::string(family_.model_type),
                           .device = "cpu",
                           .instruction_set = std::string(kernels_.instruction_set),
                           .precision = "fp32",
                           .window = window_};
    for (size_t i = 0; i < names.size(); ++i) identity.digests[names[i]] = digests[i];
    return identity;
  }

  Work work() const override { return engine_.work(); }

 private:
  size_t choose_window(const EngineOptions& options) const {
    const size_t window = options.max_length.value_or(architecture_.window);
    if (window > architecture_.window) {
      throw bad_input({"--max-length"}, fmt::format("{} is more than the model's window", window),
                      fmt::format("Ask for at most {}.", architecture_.window));
    }
    return window;
  }

  SchedulerLimits choose_limits(const EngineOptions& options) const {
    // One full window, with room for a batch of short branches beside it.
    const size_t ample = window_ + kIdleTokens + 4 * options.batch_tokens;
    const MemoryNeeds needs{weights_.bytes(), cpu::workspace_bytes(architecture_, options.batch_tokens),
                            cpu::cache_bytes_per_token(architecture_)};
    SchedulerLimits limits{
        options.batch_tokens,
        budget_cache_tokens(files_.name(), needs, usable_memory(), options.cache_tokens, ample), kIdleTokens};
    if (architecture_.rope) limits.long_rope_after = architecture_.rope->long_after;
    return limits;
  }

  void check(const TokenizedRequest& request) const {
    for (const Passage& passage : request.passages) {
      if (passage.tokens_fed() > limits_.cache_tokens) {
        throw bad_input(request.origin,
                        fmt::format("this needs {} tokens in the KV cache, which holds {}",
                                    passage.tokens_fed(), limits_.cache_tokens),
                        "Raise --cache-tokens, or cut long prompts with --max-length.");
      }
    }
    for (const std::vector<Token>& tokens : request.storage) {
      const auto largest = std::max_element(tokens.begin(), tokens.end());
      if (static_cast<size_t>(*largest) >= architecture_.vocabulary) {
        throw bad_input(request.origin,
                        fmt::format("the tokenizer gives token {}, but the model knows only {} tokens",
                                    *largest, architecture_.vocabulary),
                        "Check that tokenizer.json and the weights belong to the same model.");
      }
    }
  }

  std::unique_ptr<Transformer> load() const {
    return std::make_unique<Transformer>(
        architecture_, weights_, cpu::make_backend(architecture_, kernels_, threads_), limits_.batch_tokens,
        limits_.cache_tokens, [this] { checkpoint_.release_pages(); });
  }

  cpu::Kernels kernels_;
  size_t threads_;
  ModelFiles files_;
  Field config_;
  const Family& family_;
  Architecture architecture_;
  size_t window_;
  ModelTokenizer tokenizer_;
  Checkpoint checkpoint_;
  WeightSources weights_;
  SchedulerLimits limits_;
  EngineThread engine_;
};

}  // namespace

std::unique_ptr<LanguageModel> open_builtin_model(const std::string& model, const EngineOptions& options) {
  return std::make_unique<BuiltinModel>(model, options);
}

}  // namespace assay
