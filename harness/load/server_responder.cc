#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/net/http.h"
#include "engine/remote/timed_client.h"
#include "harness/load/responder.h"

namespace assay {
namespace {

constexpr const char* kSpace = " \t\r\n";

// Cuts the text after so many words, if that is not 0. Returns how many it has then.
size_t keep_words(std::string& text, size_t most) {
  size_t words = 0;
  for (size_t end = 0; (end = text.find_first_not_of(kSpace, end)) != std::string::npos;) {
    end = std::min(text.find_first_of(kSpace, end), text.size());
    if (++words == most) text.resize(end);
  }
  return words;
}

ByPromptFile<std::vector<std::string>> texts_of(std::span<const Load> loads) {
  ByPromptFile<std::vector<std::string>> texts;
  for (const Load& load : loads) {
    if (!load.prompts.empty() && !texts.contains(prompt_file_of(load)))
      texts[prompt_file_of(load)] = read_prompts(load);
  }
  return texts;
}

size_t make_room_for_streams(std::span<const Load> loads) {
  size_t wanted = 1;
  for (const Load& load : loads) wanted = std::max(wanted, streams_of(load));
  const size_t allowed = allow_senders(wanted);
  for (const Load& load : loads) {
    if (load.concurrency == 0 || streams_of(load) <= allowed) continue;
    throw bad_input({"--concurrency"}, fmt::format("the limit on open files allows {} streams", allowed),
                    "Ask for no more, or raise the hard limit (ulimit -Hn).");
  }
  return allowed;
}

// With no tokenizer, a word stands for a token.
class ServerResponder final : public Responder {
 public:
  ServerResponder(const RunOptions& options, std::span<const Load> loads)
      : texts_(texts_of(loads)),
        most_streams_(make_room_for_streams(loads)),
        client_(options.model, options.server) {
    const ModelIdentity model = client_.identity();
    for (const Load& load : loads) {
      if (model.window == 0 || longest_prompt(load, 0) + load.output_tokens <= model.window) continue;
      throw bad_input({model.server}, "the load does not fit the model's window",
                      fmt::format("Keep --prompt-tokens and --output-tokens within {}.", model.window));
    }
  }

  ModelIdentity identity() const override { return client_.identity(); }
  size_t most_streams() const override { return most_streams_; }

  Call prepare(const Load& load, size_t number) override {
    const std::vector<Token> symbols = maker_.make(load, number);
    std::string prompt;
    for (const Token symbol : symbols) prompt.append(prompt.empty() ? "" : " ").append(plain_word(symbol));
    if (!load.prompts.empty()) {
      const std::vector<std::string>& texts = texts_.at(prompt_file_of(load));
      prompt.append(prompt.empty() ? "" : "\n").append(texts[number % texts.size()]);
    }
    const size_t words = keep_words(prompt, load.prompt_tokens);
    return [this, prompt = std::move(prompt), words, tokens = load.output_tokens] {
      TimedReply reply = client_.ask(prompt, tokens);
      if (reply.prompt_tokens == 0) reply.prompt_tokens = words;
      return reply;
    };
  }

 private:
  ByPromptFile<std::vector<std::string>> texts_;
  size_t most_streams_;
  TimedClient client_;
  // A server's cache outlives this process, so the seed must not decide the tags.
  PromptMaker maker_{kPlainWords, std::random_device()()};
};

}  // namespace

std::unique_ptr<Responder> open_server(const RunOptions& options, std::span<const Load> loads) {
  if (options.engine.random_weights) {
    throw bad_input({"--random-weights"}, "a server has its own weights",
                    "Leave it out, or give --model a Hugging Face id or a folder.");
  }
  return std::make_unique<ServerResponder>(options, loads);
}

}  // namespace assay
