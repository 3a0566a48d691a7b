#pragma once

#include <memory>
#include <optional>

#include "harness/gate/plan.h"
#include "harness/run/runner.h"
#include "reports/gate/canary.h"

namespace assay {

// Comes by both sides' runs: reads those that are finished, and makes the others in the gate's folder. A
// candidate that stands alone is its own baseline.
class Scoring {
 public:
  // Reads runs and suites. The plan must outlive this.
  explicit Scoring(const GatePlan& plan);
  Scoring(const Scoring&) = delete;
  Scoring& operator=(const Scoring&) = delete;

  // Opens the models, and refuses what they could not be compared on. No weights are read.
  void prepare(const std::filesystem::path& folder);
  void run();

  // After `run`.
  Run& baseline() { return baseline_.run; }
  Run& candidate() { return candidate_.run; }
  const Canary* canary() const { return canary_ ? &*canary_ : nullptr; }

 private:
  struct Part {
    const Side& side;
    RunOptions options = side.options;
    Run run;                    // until it is made, its plan
    std::vector<Suite> suites;  // none if it was finished before
    std::unique_ptr<Runner> runner;
  };

  void load_suites_of(Part& part, const Part& other);
  void make_way_for(Part& part) const;
  void fly_canary();

  const GatePlan& plan_;
  Part baseline_;
  Part candidate_;
  Run whole_baseline_;  // these two are what the canary points into
  Run planned_;
  std::optional<Canary> canary_;
};

}  // namespace assay
