#pragma once

#include <array>
#include <string>
#include <vector>

#include "guardrails/rail.h"
#include "guardrails/stage.h"

namespace assay::guard {

// Any number of threads may share one.
struct Policy {
  std::string name;    // as the user gave it
  std::string digest;  // of all that its decisions depend on, but the build
  std::array<std::vector<Rail>, 3> by_stage;
  std::string message = "I can't help with that.";  // for a block whose rail has none
  size_t max_bytes = size_t{1} << 20;               // a longer text is blocked unread
  bool checks_system = false;
  std::vector<Field> tests;

  const std::vector<Rail>& rails(Stage stage) const { return by_stage.at(static_cast<size_t>(stage)); }
};

// A built-in policy's name, a YAML file, or a NeMo Guardrails folder.
Policy load_policy(const std::string& name, const Place& origin, const ModelOpener& models);

// A sentence for each output rail that needs the whole reply before any of it may leave.
std::vector<std::string> buffering_notices(const Policy& policy);

}  // namespace assay::guard
