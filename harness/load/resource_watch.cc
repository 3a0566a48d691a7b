#include "harness/load/resource_watch.h"

#include <unistd.h>

#include <condition_variable>
#include <fstream>
#include <mutex>

namespace assay {
namespace {

// NVML's own figures change no more often.
constexpr std::chrono::milliseconds kBetweenSamples{100};

// The kernel's own peak would count whatever this process did before the load.
std::optional<double> resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  if (std::ifstream file("/proc/self/statm"); !(file >> mapped_pages >> resident_pages)) return std::nullopt;
  return resident_pages * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

}  // namespace

ResourceWatch::ResourceWatch(bool watches_own_memory, const GpuMeter* gpus)
    : watches_own_memory_(watches_own_memory),
      gpus_(gpus),
      first_(gpus != nullptr ? gpus->read() : GpuReading()),
      thread_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        for (std::condition_variable_any never; !stop.stop_requested(); sample())
          never.wait_for(lock, stop, kBetweenSamples, [] { return false; });
      }) {}

void ResourceWatch::sample() {
  if (watches_own_memory_) peaks_.peak_memory_bytes = std::max(peaks_.peak_memory_bytes, resident_bytes());
  if (gpus_ == nullptr) return;
  last_ = gpus_->read();
  peaks_.gpu_peak_memory_bytes = std::max(peaks_.gpu_peak_memory_bytes, last_.memory_bytes);
  // A reading tells of the time just before it.
  const Clock::time_point now = Clock::now();
  const double seconds = std::chrono::duration<double>(now - last_at_).count();
  last_at_ = now;
  seconds_ += seconds;
  busy_seconds_ += seconds * last_.utilization.value_or(0);
  joules_ += seconds * last_.watts.value_or(0);
}

Resources ResourceWatch::finish() {
  thread_ = {};
  sample();
  Resources resources = peaks_;
  if (last_.utilization) resources.gpu_utilization = busy_seconds_ / seconds_;
  // The counter misses nothing, but older GPUs have none, and a short load may fall between its updates.
  if (first_.joules && last_.joules && *last_.joules > *first_.joules) {
    resources.gpu_energy_joules = *last_.joules - *first_.joules;
  } else if (last_.watts) {
    resources.gpu_energy_joules = joules_;
  }
  return resources;
}

}  // namespace assay
