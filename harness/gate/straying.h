#pragma once

#include <filesystem>
#include <optional>

#include "harness/gate/plan.h"
#include "reports/fidelity/fidelity.h"

namespace assay {

// Comes by the candidate's fidelity to the baseline's model.
class Straying {
 public:
  // Refuses sides or a text that cannot be measured. No weights are read.
  explicit Straying(const GatePlan& plan);

  // Measures into the folder, unless that holds the same measurement.
  Fidelity measure(const std::filesystem::path& folder) const;

 private:
  RunOptions reference_;
  RunOptions candidate_;
  Value manifest_;
};

}  // namespace assay
