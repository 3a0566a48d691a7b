#include "engine/remote/echo.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text.h"

namespace assay {
namespace {

constexpr const char* kNoEcho = "the server does not echo a log-probability for each token of a prompt";
constexpr const char* kUseAnother = "Use a server that does, such as vLLM.";

// Where the continuation's tokens start.
struct Join {
  size_t first = 0;
  bool split = false;
};

// Walks back from the end, so that nothing before the join matters. The server's own offsets would: vLLM's
// count the spelling of BOS, and a replacement for each part of a character. Nothing if the tokens do not
// spell the text.
std::optional<Join> find_join(const std::vector<std::string>& tokens, std::string_view text,
                              size_t context_size) {
  size_t first = tokens.size();
  while (text.size() > context_size) {
    if (first == 0 || !text.ends_with(tokens[--first])) return std::nullopt;
    text.remove_suffix(tokens[first].size());
  }
  // An empty token is a part of a character, which may be on either side.
  if (first > 0 && tokens[first - 1].empty()) return std::nullopt;
  return Join{first, text.size() < context_size};
}

Join join_after(const std::vector<std::string>& context, const std::vector<std::string>& whole) {
  const size_t shared = std::ranges::mismatch(context, whole).in1 - context.begin();
  const size_t first = std::min(shared, whole.size() - 1);
  return {first, first < context.size()};
}

bool is_likeliest(double logprob, const Value::Map& rivals) {
  return std::ranges::none_of(
      rivals, [&](const auto& rival) { return rival.second.is_number() && rival.second.number() > logprob; });
}

}  // namespace

struct EchoScorer::Echo {
  std::string text;
  std::vector<std::string> tokens;  // the prompt's alone, and at least one
  Value logprobs;
  Usage usage;
};

Outcome EchoScorer::fetch(const Value& prompt, const std::stop_token& cancel, Echo& echo) const {
  // One token is generated, since many servers refuse none, or take it for no limit.
  const Value::Map body = {{"model", model_}, {"prompt", prompt}, {"echo", true},
                           {"logprobs", 1},   {"max_tokens", 1},  {"temperature", 0.0}};
  Value answer;
  if (Outcome failure = server_.fetch("/completions", body, cancel, answer)) return failure;
  const Value& choice = first_choice(answer);
  const std::optional<Usage> usage = usage_in(answer);
  echo = {text_in(choice, "text"), {}, member_of(choice, "logprobs"), usage.value_or(Usage())};

  const Value::List& tokens = list_in(echo.logprobs, "tokens");
  const size_t generated = usage ? usage->completion_tokens : 1;
  for (size_t i = 0; i + generated < tokens.size() && tokens[i].is_text(); ++i)
    echo.tokens.push_back(tokens[i].text());
  const bool whole = !echo.tokens.empty() && echo.tokens.size() + generated == tokens.size() &&
                     list_in(echo.logprobs, "token_logprobs").size() == tokens.size() &&
                     list_in(echo.logprobs, "top_logprobs").size() == tokens.size() &&
                     (prompt.is_text() || prompt.list().size() == echo.tokens.size());
  if (!whole) return unusable(server_.endpoint(), kNoEcho, kUseAnother);
  return std::nullopt;
}

Outcome EchoScorer::add_up(const Echo& echo, size_t first, EchoScore& score) const {
  for (size_t i = first; i < echo.tokens.size(); ++i) {
    const Value& logprob = list_in(echo.logprobs, "token_logprobs")[i];
    const Value& rivals = list_in(echo.logprobs, "top_logprobs")[i];
    if (!logprob.is_number() || !rivals.is_map() || rivals.map().empty())
      return unusable(server_.endpoint(), kNoEcho, kUseAnother);
    score.loglikelihood += logprob.number();
    score.greedy &= is_likeliest(logprob.number(), rivals.map());
  }
  return std::nullopt;
}

Outcome EchoScorer::score_tokens(const Passage& passage, const std::stop_token& cancel,
                                 EchoScore& score) const {
  Value::List ids(passage.context.begin(), passage.context.end());
  ids.insert(ids.end(), passage.continuation.begin(), passage.continuation.end());
  Echo echo;
  if (Outcome failure = fetch(std::move(ids), cancel, echo)) return failure;
  server_.count(echo.usage);
  return add_up(echo, passage.context.size(), score);
}

Outcome EchoScorer::score_text(std::string_view context, std::string_view continuation,
                               const std::stop_token& cancel, EchoScore& score) const {
  const std::string text = std::string(context).append(continuation);
  // Trailing whitespace belongs to the continuation, as it does in the tokenizer's eyes.
  context = strip_right(context);
  if (text.size() == context.size()) return std::nullopt;
  Echo echo;
  if (Outcome failure = fetch(text, cancel, echo)) return failure;
  server_.count(echo.usage);

  std::optional<Join> join = find_join(echo.tokens, text, context.size());
  if (!join) {
    Echo alone;
    if (Outcome failure = fetch(context, cancel, alone)) return failure;
    server_.count(alone.usage);
    join = join_after(alone.tokens, echo.tokens);
  }
  if (join->first == 0) {
    return unusable(server_.endpoint(), "without --tokenizer, a first token that spans the join has no score",
                    "Name the model's tokenizer with --tokenizer.");
  }
  score.split_join = join->split;
  return add_up(echo, join->first, score);
}

std::string EchoScorer::why_it_cannot(const ModelTokenizer* tokenizer, const std::stop_token& cancel) const {
  constexpr std::string_view kText = "The quick brown fox";
  Echo echo;
  EchoScore score;
  Outcome failure =
      fetch(tokenizer != nullptr ? Value::list_of(tokenizer->encode(kText)) : kText, cancel, echo);
  if (!failure) failure = add_up(echo, 1, score);
  if (failure && !failure->is_refusal()) throw Error(failure->error);
  if (failure) return failure->error.problem();
  if (echo.tokens.size() == 1 || score.loglikelihood >= 0) return kNoEcho;

  // Another model's ids would be scored without complaint. A server that echoes bare ids cannot be checked.
  const std::string heard = to_lower(echo.text + join(echo.tokens, ""));
  if (heard.find("brown") != std::string::npos || heard.find("token_id:") != std::string::npos) return "";
  if (tokenizer == nullptr) return kNoEcho;
  throw bad_input({"--tokenizer"}, "the server reads this tokenizer's ids as other text",
                  "Name the tokenizer of the model that the server runs.");
}

}  // namespace assay
