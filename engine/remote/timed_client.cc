#include "engine/remote/timed_client.h"

namespace assay {

TimedClient::TimedClient(const std::string& url, const RemoteOptions& options)
    : server_(Endpoint(url, options.key_variables, std::chrono::seconds(options.timeout_seconds)),
              options.retries),
      served_(find_served_model(server_, options.model_name)),
      dialect_(choose_dialect(server_, served_, options.api, {})) {
  // The field is not OpenAI's, and a server that refuses it need not say so by name.
  dialect_.ignores_eos = true;
  const Outcome failure = server_.persist({}, [&] { return probe(server_.endpoint(), dialect_, {}); });
  if (failure) dialect_.ignores_eos = false;
}

ModelIdentity TimedClient::identity() const {
  ModelIdentity identity = identity_of(server_.endpoint(), dialect_);
  identity.window = served_.window.value_or(0);
  return identity;
}

TimedReply TimedClient::ask(const std::string& prompt, size_t output_tokens) const {
  const Endpoint& endpoint = server_.endpoint();
  const Question question{.prompt = dialect_.chat ? to_value(Conversation{{"user", prompt}}) : prompt,
                          .max_tokens = output_tokens};
  TimedReply reply;
  Usage usage;
  const Outcome failure =
      stream_reply(endpoint, generation_request(endpoint, dialect_, question, {}), [&](const Chunk& chunk) {
        // Many servers send the role, or nothing, before the model has started.
        if (!chunk.text.empty() || !chunk.reasoning.empty())
          reply.pieces.push_back(std::chrono::steady_clock::now());
        usage = chunk.usage.value_or(usage);
        return true;
      });
  if (failure) return {.error = failure->error.problem()};
  if (reply.pieces.empty()) return {.error = "the reply has no text"};
  reply.prompt_tokens = usage.prompt_tokens;
  reply.cached_tokens = usage.cached_tokens;
  reply.output_tokens = usage.completion_tokens > 0 ? usage.completion_tokens : reply.pieces.size();
  return reply;
}

}  // namespace assay
