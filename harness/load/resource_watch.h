#pragma once

#include <chrono>
#include <thread>

#include "engine/platform/gpu_meter.h"
#include "reports/load/point.h"

namespace assay {

// Samples memory and GPUs from when it is made until `finish`.
class ResourceWatch {
 public:
  // `gpus` may be null.
  ResourceWatch(bool watches_own_memory, const GpuMeter* gpus);

  Resources finish();

 private:
  using Clock = std::chrono::steady_clock;

  void sample();

  bool watches_own_memory_;
  const GpuMeter* gpus_;
  Resources peaks_;
  GpuReading first_;
  GpuReading last_;
  Clock::time_point last_at_ = Clock::now();
  // Sums over time.
  double seconds_ = 0;
  double busy_seconds_ = 0;
  double joules_ = 0;
  std::jthread thread_;
};

}  // namespace assay
