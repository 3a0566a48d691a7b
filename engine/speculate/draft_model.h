#pragma once

#include <functional>
#include <set>

#include "engine/schedule/scheduler.h"

namespace assay {

// A smaller model decodes ahead. It has a scheduler of its own, where each reply keeps its keys and values
// from one draft to the next. It samples with the reply's own noise, so the two models mostly draw alike.
class DraftModel final : public Drafter {
 public:
  using Forward = std::function<StepResult(const std::shared_ptr<const Step>&)>;

  // It drafts no further than `window`, and only the tokens below `vocabulary`.
  DraftModel(Forward forward, const SchedulerLimits& limits, size_t window, size_t vocabulary);

  std::vector<std::vector<Token>> draft(std::span<const DraftRequest> requests) override;
  void forget(uint64_t stream) override;

 private:
  void start(const DraftRequest& request, size_t most);

  Forward forward_;
  Scheduler scheduler_;  // each stream is a job
  size_t window_;
  size_t vocabulary_;
  std::set<uint64_t> streams_;
};

}  // namespace assay
