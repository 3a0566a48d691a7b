#pragma once

#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {

// A copy of one of the checkpoints and adapters that make_checkpoints.py had their own tools write.
class RecordedCheckpoint {
 public:
  explicit RecordedCheckpoint(const std::string& name);

  // Replaces the first place where the text stands in one of its files; for a GGUF file, in that.
  void edit(const std::string& file, const std::string& text, const std::string& replacement) const;

  std::unique_ptr<LanguageModel> open(EngineOptions options = {}) const;
  Loglikelihoods loglikelihoods(const EngineOptions& options = {}) const;
  Loglikelihoods peer_loglikelihoods() const;

  // From the model that it was made of.
  double mean_kl(const EngineOptions& options = {}) const;
  double peer_mean_kl() const;

  std::string model;
  std::string adapter;

 private:
  std::string copy_of(const std::string& name) const;

  TempFolder folder_;
  std::string name_;
  Field recorded_;
};

}  // namespace assay::testing
