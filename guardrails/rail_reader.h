#pragma once

#include <map>

#include "guardrails/policy.h"

namespace assay::guard {

// Reads rails, and makes the detectors that they name.
class RailReader {
 public:
  explicit RailReader(const ModelOpener& models) : models_(models) {}

  // A member of a policy's `detectors`.
  void define(const Field& detector);
  // `earlier` are the stage's rails so far.
  Rail read(const Field& entry, Stage stage, const std::vector<Rail>& earlier);

  // Of each detector that was made.
  const Value::List& identities() const { return identities_; }

 private:
  std::shared_ptr<const Detector> make(const Field& options);
  std::shared_ptr<const Detector> find(const Field& name, Stage stage);
  Condition read_condition(const Field& when, Stage stage);

  const ModelOpener& models_;
  std::map<std::string, std::shared_ptr<const Detector>> named_;
  Value::List identities_;
};

}  // namespace assay::guard
