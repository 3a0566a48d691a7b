#pragma once

#include <memory>

#include "engine/backend/backend.h"
#include "engine/platform/engine_options.h"
#include "engine/schedule/scheduler.h"

namespace assay {

class ModelSetup;
class Tokenizer;

// What --speculate asks for: nothing, prompt look-up, or a draft model that is fetched and checked.
class Speculation {
 public:
  Speculation();
  explicit Speculation(const EngineOptions& options);
  Speculation& operator=(Speculation&&) noexcept;
  ~Speculation();

  // Beside those of the model's first rank.
  MemoryNeeds needs() const;
  void expect_tokens_of(const Tokenizer& tokenizer, const std::string& model) const;

  // Any draft model gets a cache like the model's. Null if there is to be no speculation.
  std::unique_ptr<Drafter> make_drafter(size_t replica, const SchedulerLimits& limits,
                                        size_t vocabulary) const;

 private:
  bool looks_up_ = false;
  std::unique_ptr<ModelSetup> draft_;
};

}  // namespace assay
