#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/gate/plan.h"
#include "harness/load/load_target.h"
#include "reports/load/bench.h"

namespace assay {

// Comes by both sides' timings: measures models in alternation, and reads what a folder has stored.
class Timing {
 public:
  // Opens the models, and refuses a load that one cannot serve. No weights are read.
  explicit Timing(const GatePlan& plan);

  // Measures into the folder, but for the loads that it already holds of the same checkpoints on this
  // machine.
  void measure(const std::filesystem::path& folder);

  // Null for a side that has neither timings nor a model.
  const Bench* baseline() const { return parts_[0].timings(); }
  const Bench* candidate() const { return parts_[1].timings(); }
  // What weakens the comparison.
  std::vector<std::string> warnings() const;

 private:
  struct Part {
    std::string role;
    std::optional<Bench> bench;
    std::optional<LoadTarget> target;  // if it is measured now

    const Bench* timings() const { return bench ? &*bench : nullptr; }
  };

  Part part_of(const Side& side, const Policy& policy, bool is_needed) const;
  void drop_futile_loads(const Policy& policy);
  Value manifest() const;

  std::vector<Load> loads_;
  bool no_text_;
  std::array<Part, 2> parts_;
};

}  // namespace assay
