#include "engine/builtin/score_job.h"

#include <algorithm>

namespace assay {

ScoreJob::ScoreJob(std::vector<TokenizedRequest> requests, size_t first_index, const ScoreStream& stream)
    : requests_(std::move(requests)),
      first_index_(first_index),
      unanswered_(requests_.size()),
      stream_(stream) {
  for (size_t request = 0; request < requests_.size(); ++request) {
    const std::vector<Passage>& own = requests_[request].passages;
    first_passage_.push_back(passages_.size());
    unscored_.push_back(own.size());
    passages_.insert(passages_.end(), own.begin(), own.end());
    if (own.empty()) send(request);
  }
  scores_.resize(passages_.size());
}

bool ScoreJob::record(const Answer& answer) {
  const size_t request =
      std::ranges::upper_bound(first_passage_, answer.passage) - first_passage_.begin() - 1;
  expect_finite(answer, requests_[request].origin);
  scores_[answer.passage] = answer;
  if (--unscored_[request] == 0) send(request);
  return false;
}

void ScoreJob::send(size_t request) {
  const TokenizedRequest& asked = requests_[request];
  ScoreResult result{first_index_ + request, std::vector<double>(asked.continuations),
                     std::vector<bool>(asked.continuations, true), asked.truncated};
  // A document's windows are added in their own order, not in the order that they finished.
  for (size_t i = 0; i < asked.owners.size(); ++i) {
    const Answer& score = scores_[first_passage_[request] + i];
    result.loglikelihoods[asked.owners[i]] += score.loglikelihood;
    if (!score.greedy) result.greedy[asked.owners[i]] = false;
  }
  --unanswered_;
  if (const ScoreStream stream = stream_.lock()) stream->push(std::move(result));
}

void ScoreJob::fail(const std::exception_ptr& failure) {
  if (const ScoreStream stream = stream_.lock()) stream->fail(failure);
}

}  // namespace assay
