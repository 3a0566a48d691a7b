#pragma once

#include <memory>
#include <optional>

#include "engine/builtin/speculation.h"
#include "engine/parallel/rank_group.h"
#include "engine/platform/platform.h"
#include "engine/schedule/scheduler.h"
#include "engine/text/model_tokenizer.h"

namespace assay {

// A model that is known to run as asked: fetched, checked, calibrated and budgeted for, but not yet loaded.
class ModelSetup {
 public:
  ModelSetup(const std::string& model, const EngineOptions& options);

  const ModelSource& source() const { return source_; }
  const Architecture& architecture() const { return source_.whole().architecture; }
  const ModelTokenizer& tokenizer() const;
  size_t window() const { return window_; }
  const SchedulerLimits& limits() const { return limits_; }
  size_t threads() const;
  size_t replicas() const { return platform_->replicas(); }
  MemoryNeeds needs() const { return platform_->needs(source_.whole()); }

  // This must outlive the ranks and the drafter.
  RankGroup::Starter starter(size_t replica) const { return starter(replica, limits_.cache_tokens); }
  RankGroup::Starter starter(size_t replica, size_t cache_tokens) const;
  std::unique_ptr<Drafter> make_drafter(size_t replica) const {
    return speculation_.make_drafter(replica, limits_, architecture().vocabulary);
  }
  ModelIdentity identity() const;

 private:
  size_t choose_window() const;
  SchedulerLimits choose_limits() const;
  void quantize_for_budgeting();
  void calibrate_on_text();
  std::map<std::string, std::string> digests() const;
  void describe_precision(ModelIdentity& identity) const;

  EngineOptions options_;
  std::unique_ptr<Platform> platform_;
  ModelSource source_;
  size_t window_;
  Speculation speculation_;
  SchedulerLimits limits_;
  std::optional<ModelTokenizer> tokenizer_;
  std::string calibration_digest_;
};

}  // namespace assay
