#pragma once

#include "engine/api/language_model.h"
#include "engine/builtin/job.h"

namespace assay {

// Sends on how likely each of a text's last tokens was.
class RateJob final : public Job {
 public:
  RateJob(std::vector<Token> tokens, size_t first, const RatingStream& stream)
      : tokens_(std::move(tokens)),
        passages_{{.context = std::span(tokens_).first(first),
                   .continuation = std::span(tokens_).subspan(first),
                   .answers_each_token = true}},
        unrated_(tokens_.size() - first),
        stream_(stream) {}

  const std::vector<Passage>& passages() const override { return passages_; }

  bool record(const Answer& answer) override {
    expect_finite(answer, {});
    --unrated_;
    if (const RatingStream stream = stream_.lock()) stream->push(answer.latest);
    return false;
  }

  void fail(const std::exception_ptr& failure) override {
    if (const RatingStream stream = stream_.lock()) stream->fail(failure);
  }

  bool over() const override { return unrated_ == 0 || stream_.expired(); }

 private:
  std::vector<Token> tokens_;
  std::vector<Passage> passages_;
  size_t unrated_;
  RatingStream::weak_type stream_;
};

}  // namespace assay
