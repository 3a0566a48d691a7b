#include "harness/serve/engine_call.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engine/text/reply_writer.h"
#include "engine/tokenizer/detokenizer.h"
#include "guardrails/cases.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

constexpr size_t kUsualCompletionTokens = 16;  // OpenAI's
constexpr size_t kMostStops = 16;
constexpr size_t kLongestStop = 256;

// To ignore one of these would give an answer that only seems to be what was asked for.
void refuse_what_it_cannot_do(const Field& body) {
  const Value::Map idle_values = {{"tools", Value::List()},
                                  {"functions", Value::List()},
                                  {"logit_bias", Value::Map()},
                                  {"frequency_penalty", 0},
                                  {"presence_penalty", 0},
                                  {"repetition_penalty", 1},
                                  {"min_p", 0},
                                  {"best_of", 1},
                                  {"suffix", ""},
                                  {"response_format", Value::Map{{"type", "text"}}}};
  for (const auto& [key, idle] : idle_values) {
    if (const auto given = body.find(key); given && given->value() != idle)
      throw given->error("the built-in engine does not take " + excerpt(key), "Leave it out.");
  }
}

EngineCall::Prompt prompt_of_chat(const Field& listed, const ModelTokenizer& tokenizer) {
  Conversation messages = guard::read_messages(listed);
  for (Message& message : messages) {
    if (guard::is_system(message.role)) message.role = "system";
  }
  const std::string text = tokenizer.prompt_of(messages, "");
  return {tokenizer.encode(text), "", opens_thinking(text)};
}

EngineCall::Prompt plain_prompt(const Field& given, const ModelTokenizer& tokenizer) {
  EngineCall::Prompt prompt;
  if (given.value().is_list()) {
    Detokenizer detokenizer(tokenizer.plain());
    for (const Field& id : given.items()) {
      prompt.tokens.push_back(
          static_cast<Token>(id.count_between(0, tokenizer.plain().vocabulary_size() - 1)));
      prompt.text += detokenizer.add(prompt.tokens.back());
    }
    prompt.text = mend_utf8(prompt.text + detokenizer.flush());
  } else {
    prompt.text = given.text();
    prompt.tokens = tokenizer.encode(prompt.text);
  }
  if (prompt.tokens.empty()) prompt.tokens = {tokenizer.prefix()};
  prompt.opens_thinking = opens_thinking(prompt.text);
  return prompt;
}

size_t tokens_to_write(const Call& call, size_t prompt, size_t window) {
  const auto given = call.body.find("max_completion_tokens") ? call.body.find("max_completion_tokens")
                                                             : call.body.find("max_tokens");
  const size_t room = window - std::min(window, prompt - 1);  // the last token is never fed
  const size_t wanted =
      given ? given->integer_from(0)
            : std::max<size_t>(1, call.is_chat ? room : std::min(room, kUsualCompletionTokens));
  if (prompt + wanted > window + 1)
    throw bad_input({},
                    fmt::format("the model's maximum context length is {} tokens, and this has {} in its "
                                "prompt and asks for {} more",
                                window, prompt, wanted),
                    "Shorten the prompt, or lower max_tokens.");
  return wanted;
}

std::vector<std::string> read_stops(const Field& given) {
  std::vector<std::string> stops;
  for (const Field& entry : given.one_or_many()) {
    if (stops.size() == kMostStops || entry.text().size() > kLongestStop)
      throw given.error("the stop strings are too many or too long",
                        fmt::format("Give at most {}, of up to {} bytes.", kMostStops, kLongestStop));
    if (!entry.text().empty()) stops.push_back(entry.text());
  }
  return stops;
}

}  // namespace

EngineCall::EngineCall(const Call& call, const ModelTokenizer& tokenizer, size_t window)
    : ignores_ends(call.body.boolean_or("ignore_eos", false)),
      echoes(!call.is_chat && call.body.boolean_or("echo", false)),
      wants_odds(call.body.find("logprobs") && at(call.body.value(), {"logprobs"}) != Value(false)),
      wants_usage(!call.streams ||
                  at(call.body.value(), {"stream_options", "include_usage"}) == Value(true)) {
  const Field& body = call.body;
  refuse_what_it_cannot_do(body);
  if (const auto given = body.find("temperature")) sampling.temperature = given->number_between(0, 100);
  if (const auto given = body.find("top_p")) sampling.top_p = given->number_between(1e-9, 1);
  if (const auto given = body.find("top_k")) sampling.top_k = std::max(0, given->integer_from(-1));
  if (const auto given = body.find("seed")) seed = static_cast<uint64_t>(given->integer());
  if (const auto given = body.find("stop")) stop = read_stops(*given);
  if (call.is_chat) prompts.push_back(prompt_of_chat(body.at("messages"), tokenizer));
  for (const Field& prompt : call.prompts()) prompts.push_back(plain_prompt(prompt, tokenizer));
  for (Prompt& prompt : prompts) prompt.max_tokens = tokens_to_write(call, prompt.tokens.size(), window);
}

}  // namespace assay
