#include <fmt/core.h>

#include <algorithm>

#include "engine/schedule/page_table.h"
#include "engine/text/model_tokenizer.h"
#include "harness/load/responder.h"
#include "harness/run/cast.h"

namespace assay {
namespace {

// How many streams a rate will bring is not known beforehand. Any more wait for room in the cache.
constexpr size_t kStreamsAtARate = 256;

class EngineResponder final : public Responder {
 public:
  EngineResponder(const RunOptions& options, std::span<const Load> loads) {
    for (const Load& load : loads) {
      if (!load.prompts.empty()) tokenize_prompts(options.model, load);
    }
    open_with_room(options, loads);
    identity_ = model_->identity();
    for (const Load& load : loads) check(load);
    maker_ = {identity_.vocabulary, 0};
  }

  ModelIdentity identity() const override { return identity_; }
  size_t most_streams() const override { return kMostStreams; }
  Work work() const override { return model_->work(); }

  Call prepare(const Load& load, size_t number) override {
    DecodeRequest request{maker_.make(load, number), load.output_tokens};
    if (!load.prompts.empty()) {
      const Texts& texts = texts_.at(prompt_file_of(load));
      std::ranges::copy(texts[number % texts.size()], std::back_inserter(request.prompt));
      if (load.prompt_tokens > 0) request.prompt.resize(std::min(request.prompt.size(), load.prompt_tokens));
    }
    return [this, request = std::move(request)] {
      TimedReply reply{.prompt_tokens = request.prompt.size(), .output_tokens = request.tokens};
      for (const DecodeStream stream = model_->decode({request}); !stream->finished();) {
        for (const DecodedToken& token : stream->take()) reply.pieces.push_back(token.known_at);
      }
      return reply;
    };
  }

 private:
  using Texts = std::vector<std::vector<Token>>;

  // No more of a file than the requests will reach.
  void tokenize_prompts(const std::string& model, const Load& load) {
    Texts& texts = texts_[prompt_file_of(load)];
    if (texts.size() >= load.requests) return;
    const std::vector<std::string> prompts = read_prompts(load);
    const ModelTokenizer tokenizer(ModelFiles::open(model));
    while (texts.size() < std::min(prompts.size(), load.requests))
      texts.push_back(tokenizer.encode(prompts[texts.size()]));
  }

  size_t prompt_length(const Load& load) const {
    size_t longest_text = 0;
    if (!load.prompts.empty()) {
      for (const std::vector<Token>& text : texts_.at(prompt_file_of(load)))
        longest_text = std::max(longest_text, text.size());
    }
    return longest_prompt(load, longest_text);
  }

  // Room for every stream, so that none is timed while it waits for the cache; or else for as many as fit.
  void open_with_room(RunOptions options, std::span<const Load> loads) {
    size_t wanted = 0;
    size_t needed = 0;
    for (const Load& load : loads) {
      // Where prompts part in the middle of a page, each starts one of its own.
      const bool shares = load.shared_prefix > 0 || load.verbatim;
      const size_t each = PageTable::slots_for(prompt_length(load) + load.output_tokens) +
                          (shares ? PageTable::kPageSlots : 0);
      const size_t streams =
          load.concurrency > 0 ? load.concurrency : std::min(load.requests, kStreamsAtARate);
      wanted = std::max(wanted, streams * each);
      needed = std::max(needed, std::max<size_t>(load.concurrency, 1) * each);
      options.engine.keeps_shared_prefixes |= shares;
    }
    if (options.engine.cache_tokens) wanted = needed = *options.engine.cache_tokens;
    for (; !model_; wanted = std::max(needed, wanted / 4 * 3)) {
      options.engine.cache_tokens = wanted;
      try {
        model_ = open_model(options);
      } catch (const Error& error) {
        if (wanted == needed || error.place().file != "--cache-tokens") throw;
      }
    }
  }

  void check(const Load& load) const {
    const size_t prompt = prompt_length(load);
    const size_t fed = prompt + load.output_tokens - 1;
    const std::string problem =
        fmt::format("cannot decode {} tokens after a prompt of {}", load.output_tokens, prompt);
    if (fed > identity_.window) {
      throw bad_input(
          {load.prompts}, problem,
          fmt::format("Keep --prompt-tokens and --output-tokens within the window of {}.", identity_.window));
    }
    if (fed > identity_.cache_tokens)
      throw bad_input({"--cache-tokens"}, problem, fmt::format("Give at least {}.", fed));
  }

  ByPromptFile<Texts> texts_;
  std::unique_ptr<LanguageModel> model_;
  ModelIdentity identity_;
  PromptMaker maker_{0, 0};
};

}  // namespace

std::unique_ptr<Responder> open_engine(const RunOptions& options, std::span<const Load> loads) {
  return std::make_unique<EngineResponder>(options, loads);
}

}  // namespace assay
