#pragma once

#include <memory>
#include <vector>

#include "engine/api/language_model.h"
#include "engine/builtin/job.h"
#include "engine/text/tokenized_request.h"

namespace assay {

// Consecutive requests of one submission. It gathers their passages' scores into results, and sends those on.
class ScoreJob final : public Job {
 public:
  // Requests with nothing to score are answered at once.
  ScoreJob(std::vector<TokenizedRequest> requests, size_t first_index, const ScoreStream& stream);

  const std::vector<Passage>& passages() const override { return passages_; }
  bool record(const Answer& answer) override;
  void fail(const std::exception_ptr& failure) override;
  bool over() const override { return unanswered_ == 0 || stream_.expired(); }

 private:
  void send(size_t request);

  std::vector<TokenizedRequest> requests_;
  size_t first_index_;
  std::vector<size_t> first_passage_;  // per request
  std::vector<size_t> unscored_;       // per request
  std::vector<Passage> passages_;
  std::vector<Answer> scores_;  // per passage
  size_t unanswered_;
  ScoreStream::weak_type stream_;
};

}  // namespace assay
