#pragma once

#include "reports/fidelity/fidelity.h"
#include "reports/gate/canary.h"
#include "reports/load/bench.h"

namespace assay {

struct LogDrift;

// What is known of a candidate. Any part may be null, and a check that needs it is then inconclusive.
struct Evidence {
  const Comparison* comparison = nullptr;
  const Canary* canary = nullptr;  // with one, the comparison is of its trimmed baseline
  const Fidelity* fidelity = nullptr;
  // A check takes the points that have its load's name, and all of those must pass. Only a ratio needs the
  // baseline's.
  const Bench* baseline_timings = nullptr;
  const Bench* candidate_timings = nullptr;
  const LogDrift* drift = nullptr;
};

// The gate passes only if every binding check does, so no check needs a correction for the others.
Verdict decide(const Policy& policy, const Evidence& evidence);

inline Verdict decide(const Policy& policy, const Comparison& comparison, const Canary* canary = nullptr) {
  return decide(policy, Evidence{&comparison, canary});
}

}  // namespace assay
