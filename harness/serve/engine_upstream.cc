#include <algorithm>

#include "base/arithmetic.h"
#include "base/text.h"
#include "engine/text/reply_writer.h"
#include "harness/serve/engine_call.h"
#include "harness/serve/token_odds.h"
#include "harness/serve/upstream.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

struct Engine {
  std::shared_ptr<LanguageModel> model;
  ModelTokenizer tokenizer;
  ModelIdentity identity = model->identity();
  std::vector<Token> ends = tokenizer.ends();
};

// One call's way through the engine, which batches it with all others.
class Completion {
 public:
  Completion(const Engine& engine, const Call& call, const std::stop_token& cancel)
      : engine_(engine),
        call_(call),
        cancel_(cancel),
        asked_(call, engine.tokenizer, std::min(engine.identity.window, engine.identity.cache_tokens)) {}

  void run(const Upstream::Sink& sink) {
    for (const EngineCall::Prompt& prompt : asked_.prompts) start(prompt);
    // Odds are known only at the end.
    const bool tells_as_it_goes = call_.streams && !asked_.wants_odds;
    for (size_t open = 0; (open = std::ranges::count(choices_, false, &Choice::is_told)) > 0;) {
      for (Choice& choice : choices_) {
        if (cancel_.stop_requested()) return;
        if (choice.is_told) continue;
        const bool has_news = advance(choice, open == 1 ? 50ms : 1ms);
        if (choice.stream && !(has_news && tells_as_it_goes)) continue;
        const Value news = tell(choice);
        if (!call_.streams) choice.whole = news;
        if (call_.streams && !news.is_null() && !sink(call_.envelope(engine_.identity.name, {news}))) return;
      }
    }
    if (asked_.wants_usage && !cancel_.stop_requested()) sink(conclusion());
  }

 private:
  struct Choice {
    const EngineCall::Prompt& prompt;
    std::vector<RatedToken> ratings;
    ReplyWriter writer;
    DecodeStream stream;  // dropped at the reply's end, which stops the engine's work on it
    std::vector<Token> tokens;
    bool is_cut_off = true;
    std::optional<Reply> told;  // so far
    bool is_told = false;
    Value whole;
  };

  // The prompt is rated first, so that decoding finds it in the cache.
  void start(const EngineCall::Prompt& prompt) {
    const std::vector<RatedToken> ratings =
        asked_.echoes && asked_.wants_odds ? rate(prompt.tokens, 1) : std::vector<RatedToken>();
    const bool continues = asked_.echoes && !prompt.text.empty();
    for (size_t sample = 0; sample < call_.samples; ++sample) {
      Choice& choice =
          choices_.emplace_back(Choice{prompt, ratings, {asked_.stop, prompt.opens_thinking, continues}});
      if (prompt.max_tokens > 0)
        choice.stream = engine_.model->decode(
            {{prompt.tokens, prompt.max_tokens, asked_.sampling, subkey(asked_.seed, sample)}});
    }
  }

  std::vector<RatedToken> rate(const std::vector<Token>& tokens, size_t first) const {
    std::vector<RatedToken> ratings;
    if (first >= tokens.size()) return ratings;
    for (const RatingStream stream = engine_.model->rate(tokens, first);
         !stream->finished() && !cancel_.stop_requested();)
      std::ranges::move(stream->take(50ms), std::back_inserter(ratings));
    return ratings;
  }

  bool advance(Choice& choice, std::chrono::milliseconds patience) const {
    if (!choice.stream) return false;
    const std::vector<DecodedToken> fresh = choice.stream->take(patience);
    for (const DecodedToken& decoded : fresh) {
      choice.tokens.push_back(decoded.token);
      choice.is_cut_off = choice.writer.add(decoded.token, engine_.tokenizer.plain(),
                                            asked_.ignores_ends ? std::span<const Token>() : engine_.ends);
      if (!choice.is_cut_off) break;
    }
    if (!choice.is_cut_off || choice.stream->finished()) choice.stream.reset();
    return !fresh.empty();
  }

  // What is new of it, or null.
  Value tell(Choice& choice) const {
    choice.is_told = !choice.stream;
    const Reply now = choice.is_told ? choice.writer.finish(choice.is_cut_off) : choice.writer.settled();
    const bool is_first = !choice.told;
    const Reply before = std::exchange(choice.told, now).value_or(Reply());
    const auto news = [&](std::string Reply::*part) {
      return (now.*part).substr(std::min((now.*part).size(), (before.*part).size()));
    };
    if (!is_first && !choice.is_told && now == before) return {};

    Value::Map said;
    if (is_first) said.emplace_back("role", "assistant");
    said.emplace_back(call_.text_key(),
                      (is_first && asked_.echoes ? choice.prompt.text : "") + news(&Reply::text));
    if (!news(&Reply::thinking).empty()) said.emplace_back("reasoning_content", news(&Reply::thinking));
    const Value reason = !choice.is_told ? Value() : choice.is_cut_off ? "length" : "stop";
    return call_.choice(&choice - choices_.data(), std::move(said), reason,
                        asked_.wants_odds ? odds_of(choice) : Value());
  }

  Value odds_of(Choice& choice) const {
    std::vector<Token> all = choice.prompt.tokens;
    all.insert(all.end(), choice.tokens.begin(), choice.tokens.end());
    std::ranges::move(rate(all, choice.prompt.tokens.size()), std::back_inserter(choice.ratings));
    const Tokenizer& tokenizer = engine_.tokenizer.plain();
    if (call_.is_chat) return chat_odds(choice.tokens, choice.ratings, tokenizer);
    return asked_.echoes ? completion_odds(all, choice.ratings, 0, tokenizer)
                         : completion_odds(choice.tokens, choice.ratings,
                                           count_code_points(choice.prompt.text), tokenizer);
  }

  // The whole answer, or a stream's last chunk.
  Value conclusion() const {
    size_t read = 0;
    for (const EngineCall::Prompt& prompt : asked_.prompts) read += prompt.tokens.size();
    size_t written = 0;
    Value::List wholes;
    for (const Choice& choice : choices_) {
      written += choice.tokens.size();
      if (!call_.streams) wholes.push_back(choice.whole);
    }
    Value::Map answer = call_.envelope(engine_.identity.name, std::move(wholes));
    answer.emplace_back("usage", Value::Map{{"prompt_tokens", read},
                                            {"completion_tokens", written},
                                            {"total_tokens", read + written}});
    return answer;
  }

  const Engine& engine_;
  const Call& call_;
  const std::stop_token& cancel_;
  EngineCall asked_;
  std::vector<Choice> choices_;
};

class EngineUpstream final : public Upstream {
 public:
  explicit EngineUpstream(std::shared_ptr<LanguageModel> model, const ModelFiles& files)
      : engine_{std::move(model), ModelTokenizer(files)} {
    for (const DecodeStream first = engine_.model->decode({{{engine_.tokenizer.prefix()}}});
         !first->finished();)
      first->take();
  }

  Value models(const std::stop_token& /*cancel*/) override {
    const Value entry = Value::Map{{"id", engine_.identity.name},
                                   {"object", "model"},
                                   {"created", started_},
                                   {"owned_by", "assay"},
                                   {"max_model_len", engine_.identity.window}};
    return Value::Map{{"object", "list"}, {"data", Value::List{entry}}};
  }

  void answer(const Call& call, const Sink& sink, const std::stop_token& cancel) override {
    Completion(engine_, call, cancel).run(sink);
  }

 private:
  Engine engine_;
  std::time_t started_ = std::time(nullptr);
};

}  // namespace

std::unique_ptr<Upstream> engine_upstream(std::shared_ptr<LanguageModel> model, const RunOptions& options) {
  return std::make_unique<EngineUpstream>(std::move(model), ModelFiles::open(options.model));
}

}  // namespace assay
