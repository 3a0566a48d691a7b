#pragma once

#include "engine/api/language_model.h"
#include "engine/builtin/job.h"

namespace assay {

// One request of a submission. It sends each token on as it comes.
class DecodeJob final : public Job {
 public:
  DecodeJob(DecodeRequest request, size_t index, const DecodeStream& stream)
      : request_(std::move(request)), index_(index), stream_(stream) {}

  const std::vector<Passage>& passages() const override { return passages_; }

  bool record(const Answer& answer) override {
    expect_finite(answer, {});
    ++decoded_;
    if (const DecodeStream stream = stream_.lock())
      stream->push({index_, answer.decoded, std::chrono::steady_clock::now()});
    return true;
  }

  void fail(const std::exception_ptr& failure) override {
    if (const DecodeStream stream = stream_.lock()) stream->fail(failure);
  }

  bool over() const override { return decoded_ == request_.tokens || stream_.expired(); }

 private:
  DecodeRequest request_;
  size_t index_;
  DecodeStream::weak_type stream_;
  std::vector<Passage> passages_ = {{.context = request_.prompt,
                                     .to_decode = request_.tokens,
                                     .sampling = request_.sampling,
                                     .key = request_.key}};
  size_t decoded_ = 0;
};

}  // namespace assay
