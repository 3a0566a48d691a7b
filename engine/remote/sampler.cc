#include "engine/remote/sampler.h"

#include <utility>

#include "base/text.h"
#include "engine/text/reply_writer.h"

namespace assay {
namespace {

// A reply's chunks as the model wrote them: thinking that the server took out is put back between its tags.
class Transcript {
 public:
  Transcript(const std::vector<std::string>& stop, bool may_be_thinking) : lookout_(stop, may_be_thinking) {}

  // Returns false once the answer has shown a stop string.
  bool add(const Chunk& chunk) {
    const size_t before = text_.size();
    // Thinking that comes after the answer has begun is no part of it.
    if (!chunk.reasoning.empty() && (in_reasoning_ || strip(text_).empty())) {
      if (!std::exchange(in_reasoning_, true)) text_ += kThinkingStart;
      text_ += chunk.reasoning;
    }
    if (!chunk.text.empty()) {
      if (std::exchange(in_reasoning_, false)) text_ += kThinkingEnd;
      text_ += chunk.text;
    }
    ran_out_of_tokens_ |= chunk.ran_out_of_tokens();
    if (chunk.usage) usage_ = *chunk.usage;
    return lookout_.add(std::string_view(text_).substr(before));
  }

  const std::string& text() const { return text_; }
  bool closes_thinking() const { return text_.find(kThinkingEnd) != std::string::npos; }
  bool ran_out_of_tokens() const { return ran_out_of_tokens_; }
  const Usage& usage() const { return usage_; }

 private:
  ReplyWriter lookout_;
  std::string text_;
  bool in_reasoning_ = false;
  bool ran_out_of_tokens_ = false;
  Usage usage_;
};

}  // namespace

Outcome Sampler::draw(const Question& question, bool opens_thinking, const std::stop_token& cancel,
                      Reply& reply) {
  const Endpoint& endpoint = server_.endpoint();
  const bool may_think = opens_thinking || seen_thinking_;
  Question sent = question;
  if (may_think) sent.stop.clear();
  const HttpRequest request = generation_request(endpoint, dialect_, sent, cancel);

  const Transcript blank(question.stop, may_think);
  Transcript transcript = blank;
  Outcome failure = server_.persist(cancel, [&] {
    transcript = blank;
    return stream_reply(endpoint, request, [&](const Chunk& chunk) { return transcript.add(chunk); });
  });
  if (failure) return failure;
  server_.count(transcript.usage());

  // Behind the chat API it is the server's template that opens the thinking or not, so the reply has to tell.
  const bool starts_thinking =
      dialect_.chat ? transcript.closes_thinking() || (opens_thinking && transcript.ran_out_of_tokens())
                    : opens_thinking;
  ReplyWriter writer(question.stop, starts_thinking);
  writer.add(endpoint.without_secrets(transcript.text()));
  reply = writer.finish(transcript.ran_out_of_tokens());

  if (may_think || !(reply.thinking_unfinished || transcript.closes_thinking())) return std::nullopt;
  seen_thinking_ = true;
  const bool stopped_too_soon = !question.stop.empty() && reply.text.empty() && !reply.cut_off;
  return stopped_too_soon ? draw(question, opens_thinking, cancel, reply) : std::nullopt;
}

}  // namespace assay
