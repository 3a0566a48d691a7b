#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/field.h"
#include "base/pattern.h"

namespace assay {

// What an adapter_config.json says that its tensors do not. Those show which modules it changes, and each
// rank.
struct LoraSettings {
  // Refuses by name any option that is set and is not known to be honoured or harmless.
  explicit LoraSettings(const Field& config);

  // What B·A is multiplied by.
  float scale_of(const std::string& module, size_t rank) const;

  double alpha;
  std::vector<std::pair<Pattern, double>> alphas;  // of the modules that have their own
  bool is_rank_stabilized;
  bool is_dora;
};

}  // namespace assay
