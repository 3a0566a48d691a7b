#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "guardrails/check.h"
#include "harness/serve/admission.h"

namespace assay {

// What /metrics shows. No label comes from a client, so their number is bounded.
class Meters {
 public:
  void count_request(std::string_view route, int status, double seconds);
  void count_decision(guard::Stage stage, const guard::Review& review);
  void count_usage(const Value& answer);

  // In Prometheus's text format.
  std::string text(const Admission& admission) const;

 private:
  static constexpr std::array kBucketSeconds = {0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 120.0};

  struct Histogram {
    std::array<size_t, kBucketSeconds.size()> within{};
    size_t count = 0;
    double sum = 0;
  };

  using Counters = std::map<std::string, int64_t>;  // by their labels

  mutable std::mutex mutex_;
  Counters requests_;
  Counters decisions_;
  Counters findings_;
  Counters tokens_;
  std::map<std::string, Histogram> durations_;
};

}  // namespace assay
