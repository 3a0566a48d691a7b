#include "engine/builtin/generate_job.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace assay {

GenerateJob::GenerateJob(const Tokenizer& tokenizer, std::vector<Token> ends, const GenerateStream& stream)
    : tokenizer_(tokenizer), ends_(std::move(ends)), stream_(stream) {}

void GenerateJob::add(const GenerateRequest& request, TokenizedPrompt prompt, size_t index) {
  const Request& own =
      requests_.emplace_back(Request{std::move(prompt.tokens),
                                     request.stop,
                                     request.origin,
                                     {index, std::vector<Reply>(request.samples), prompt.truncated},
                                     request.samples});
  for (size_t number = 0; number < request.samples; ++number) {
    passages_.push_back({own.prompt, {}, request.max_tokens, request.sampling, subkey(request.seed, number)});
    samples_.push_back({requests_.size() - 1, number, {request.stop, prompt.opens_thinking}});
  }
  ++unanswered_;
}

bool GenerateJob::record(const Answer& answer) {
  Sample& sample = samples_[answer.passage];
  Request& request = requests_[sample.request];
  expect_finite(answer, request.origin);
  const bool wants_more = write(sample, answer.decoded);
  if (wants_more && ++sample.tokens < passages_[answer.passage].to_decode) return true;

  request.result.replies[sample.number] = sample.writer.finish(wants_more);
  if (--request.unfinished == 0) {
    --unanswered_;
    if (const GenerateStream stream = stream_.lock()) stream->push(std::move(request.result));
  }
  return false;
}

// Returns false if the token ends the reply.
bool GenerateJob::write(Sample& sample, Token token) const {
  if (std::ranges::count(ends_, token) > 0) return false;
  const std::string text = tokenizer_.text_of(token);
  if (!tokenizer_.is_special(token) || text == kThinkingStart || text == kThinkingEnd)
    return sample.writer.add(text);
  // Any other marker is left out of the text, but may still be a stop string.
  return std::ranges::count(requests_[sample.request].stop, text) == 0;
}

void GenerateJob::fail(const std::exception_ptr& failure) {
  if (const GenerateStream stream = stream_.lock()) stream->fail(failure);
}

}  // namespace assay
