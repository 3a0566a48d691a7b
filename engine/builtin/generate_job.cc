#include "engine/builtin/generate_job.h"

#include "base/arithmetic.h"

namespace assay {

GenerateJob::GenerateJob(const Tokenizer& tokenizer, std::vector<Token> ends, const GenerateStream& stream)
    : tokenizer_(tokenizer), ends_(std::move(ends)), stream_(stream) {}

void GenerateJob::add(const GenerateRequest& request, TokenizedPrompt prompt, size_t index) {
  const Request& own =
      requests_.emplace_back(Request{std::move(prompt.tokens),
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
  const bool wants_more = sample.writer.add(answer.decoded, tokenizer_, ends_);
  if (wants_more && ++sample.tokens < passages_[answer.passage].to_decode) return true;

  request.result.replies[sample.number] = sample.writer.finish(wants_more);
  if (--request.unfinished == 0) {
    --unanswered_;
    if (const GenerateStream stream = stream_.lock()) stream->push(std::move(request.result));
  }
  return false;
}

void GenerateJob::fail(const std::exception_ptr& failure) {
  if (const GenerateStream stream = stream_.lock()) stream->fail(failure);
}

}  // namespace assay
