#pragma once

#include <vector>

#include "engine/api/language_model.h"
#include "engine/builtin/job.h"
#include "engine/text/reply_writer.h"
#include "engine/text/tokenized_request.h"

namespace assay {

// Some requests of one submission, with a passage for each sample. It turns their tokens into text, ends each
// where it should, and sends a request's replies on together.
class GenerateJob final : public Job {
 public:
  GenerateJob(const Tokenizer& tokenizer, std::vector<Token> ends, const GenerateStream& stream);

  // `index` is the request's in the submission.
  void add(const GenerateRequest& request, TokenizedPrompt prompt, size_t index);

  const std::vector<Passage>& passages() const override { return passages_; }
  bool record(const Answer& answer) override;
  void fail(const std::exception_ptr& failure) override;
  bool over() const override { return unanswered_ == 0 || stream_.expired(); }

 private:
  struct Request {
    std::vector<Token> prompt;  // the passages' views of it survive a move

    Place origin;
    GenerateResult result;
    size_t unfinished;
  };

  struct Sample {
    size_t request;
    size_t number;
    ReplyWriter writer;
    size_t tokens = 0;
  };

  const Tokenizer& tokenizer_;
  std::vector<Token> ends_;
  std::vector<Request> requests_;
  std::vector<Passage> passages_;
  std::vector<Sample> samples_;  // per passage
  size_t unanswered_ = 0;
  GenerateStream::weak_type stream_;
};

}  // namespace assay
