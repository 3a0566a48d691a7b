#pragma once

#include <memory>
#include <vector>

#include "engine/api/language_model.h"
#include "engine/builtin/tokenized_request.h"

namespace assay {

// One submission: it gathers the scores of passages into the results of requests, and sends those on.
class ScoreJob {
 public:
  // Requests with nothing to score are answered at once.
  ScoreJob(std::vector<TokenizedRequest> requests, const ScoreStream& stream);

  // Those of all the requests, in order.
  const std::vector<Passage>& passages() const { return passages_; }

  void record(size_t passage, const PassageScore& score);
  void fail(const std::exception_ptr& failure);

  // Whether every request is answered, or nobody is listening any more.
  bool over() const { return unanswered_ == 0 || stream_.expired(); }

 private:
  void answer(size_t request);

  std::vector<TokenizedRequest> requests_;
  std::vector<size_t> first_passage_;  // per request
  std::vector<size_t> unscored_;       // per request
  std::vector<Passage> passages_;
  std::vector<PassageScore> scores_;  // per passage
  size_t unanswered_;
  ScoreStream::weak_type stream_;
};

}  // namespace assay
