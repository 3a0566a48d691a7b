#pragma once

#include <chrono>
#include <vector>

#include "engine/api/language_model.h"
#include "harness/run/entry.h"

namespace assay {

// Takes items that are scored by log-likelihood through a model.
class ScoringPass {
 public:
  // Submits them all at once, so that the model can share their prefixes.
  ScoringPass(const std::vector<const Entry*>& entries, LanguageModel& model);

  bool finished() const { return stream_->finished(); }
  // The records that have become whole.
  std::vector<ItemRecord> take(std::chrono::milliseconds patience);

 private:
  struct Asker {
    const Entry* entry;
    size_t first_request;
    size_t unanswered;
  };

  ItemRecord record_of(const Asker& asker) const;

  std::vector<Asker> askers_;
  std::vector<size_t> asker_of_;      // per request
  std::vector<ScoreResult> results_;  // per request
  ScoreStream stream_;
};

}  // namespace assay
