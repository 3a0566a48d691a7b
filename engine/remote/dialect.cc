#include "engine/remote/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/log.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kMostStops = 4;          // OpenAI's limit
constexpr size_t kFewestChatTokens = 16;  // that hosted reasoning models take

// The least missed first, since a refusal may quote the whole request.
constexpr std::array<std::string_view, 8> kOptionalFields = {
    "stream_options", "stop", "samplers", "min_p", "repetition_penalty", "seed", "top_p", "temperature"};

// These servers sample by their own defaults, or by the model's generation_config.json, unless told not to.
// The fields are not OpenAI's, so no other server is sent them.
void switch_off_defaults(Value::Map& body, const std::string& owner, const Sampling& sampling) {
  if (owner == "llamacpp") {
    Value::List samplers = {"temperature", "top_p"};
    if (sampling.top_k > 0) samplers.insert(samplers.begin() + 1, "top_k");
    body.emplace_back("samplers", std::move(samplers));
  } else if (owner == "vllm" || owner == "sglang") {
    body.emplace_back("repetition_penalty", 1.0);
    body.emplace_back("min_p", 0.0);
    if (sampling.top_k == 0 && !sampling.is_greedy()) body.emplace_back("top_k", -1);
  }
}

// Returns false if the refusal names nothing that could be changed.
bool give_way(Dialect& dialect, const Failure& failure) {
  if (failure.status != 400 && failure.status != 422) return false;
  const auto names = [&](std::string_view field) {
    return failure.error.problem().find(field) != std::string::npos;
  };
  if (dialect.chat && dialect.limit_field == "max_tokens" && names("max_completion_tokens")) {
    dialect.limit_field = "max_completion_tokens";
    return true;
  }
  const auto field = std::ranges::find_if(kOptionalFields, [&](std::string_view one) {
    return names(one) && std::ranges::count(dialect.refused, one) == 0;
  });
  if (field == kOptionalFields.end()) return false;
  dialect.refused.emplace_back(*field);
  return true;
}

Outcome negotiate(Server& server, Dialect& dialect, const std::stop_token& cancel) {
  while (Outcome failure =
             server.persist(cancel, [&] { return probe(server.endpoint(), dialect, cancel); })) {
    if (!give_way(dialect, *failure)) return failure;
  }
  if (const std::vector<std::string> lost = dialect.refused_settings(); !lost.empty()) {
    log_warning(fmt::format("{}: the server refuses {}, and will sample as it sees fit",
                            server.endpoint().base(), join(lost, " and ")));
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> Dialect::refused_settings() const {
  std::vector<std::string> settings = refused;
  std::erase(settings, "stream_options");
  std::erase(settings, "stop");
  std::ranges::sort(settings);
  return settings;
}

ModelIdentity identity_of(const Endpoint& endpoint, const Dialect& dialect) {
  ModelIdentity identity{.name = endpoint.without_secrets(dialect.model),
                         .family = "server",
                         .server = endpoint.base(),
                         .device = "server",
                         .libraries = dialect.chat ? "chat API" : "completions API"};
  if (const std::vector<std::string> lost = dialect.refused_settings(); !lost.empty())
    identity.libraries += ", without " + join(lost, " and ");
  return identity;
}

HttpRequest generation_request(const Endpoint& endpoint, const Dialect& dialect, const Question& question,
                               const std::stop_token& cancel) {
  const Sampling& sampling = question.sampling;
  Value::Map body = {{"model", dialect.model},
                     {dialect.chat ? "messages" : "prompt", question.prompt},
                     {dialect.limit_field, question.max_tokens},
                     {"temperature", sampling.temperature},
                     {"top_p", sampling.top_p},
                     {"seed", question.key >> 33},  // some servers take no more than a signed 32-bit number
                     {"stream", true},
                     {"stream_options", Value::Map{{"include_usage", true}}}};
  if (sampling.top_k > 0) body.emplace_back("top_k", sampling.top_k);
  if (const size_t stops = std::min(question.stop.size(), kMostStops); stops > 0)
    body.emplace_back("stop", Value::List(question.stop.data(), question.stop.data() + stops));
  if (dialect.ignores_eos) body.emplace_back("ignore_eos", true);
  switch_off_defaults(body, dialect.owner, sampling);
  std::erase_if(body,
                [&](const auto& field) { return std::ranges::count(dialect.refused, field.first) > 0; });
  return endpoint.request(dialect.chat ? "/chat/completions" : "/completions", std::move(body), cancel);
}

Outcome probe(const Endpoint& endpoint, const Dialect& dialect, const std::stop_token& cancel) {
  const Question question{.prompt = dialect.chat ? to_value(Conversation{{"user", "Hello"}}) : "Hello",
                          .max_tokens = dialect.chat ? kFewestChatTokens : 1,
                          .stop = {"\n\n"}};
  return stream_reply(endpoint, generation_request(endpoint, dialect, question, cancel),
                      [](const Chunk& /*chunk*/) { return true; });
}

Dialect choose_dialect(Server& server, const ServedModel& model, ServerApi api,
                       const std::stop_token& cancel) {
  Dialect dialect{model.name, model.owner, api == ServerApi::chat};
  Outcome failure = negotiate(server, dialect, cancel);
  if (failure && failure->is_refusal() && api == ServerApi::automatic) {
    dialect = {model.name, model.owner, true};
    Outcome second = negotiate(server, dialect, cancel);
    // If there is no chat API either, the first refusal says more.
    if (!second || second->status != 404) failure = std::move(second);
  }
  if (!failure) return dialect;
  const Error& error = failure->error;
  if (model.listed_instead.empty() || (failure->status != 400 && failure->status != 404)) throw Error(error);
  throw bad_input(error.place(), error.problem(), choose_among(server.endpoint(), model.listed_instead));
}

}  // namespace assay
