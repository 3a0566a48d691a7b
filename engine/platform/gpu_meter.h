#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay {

// Of all the GPUs of a meter, whichever programs use them. A figure that any of them lacks is absent.
struct GpuReading {
  std::optional<double> utilization;  // their mean, from 0 to 1
  std::optional<double> memory_bytes;
  std::optional<double> watts;
  std::optional<double> joules;  // since the driver was loaded
};

// Reads GPUs through NVML, which comes with NVIDIA's driver.
class GpuMeter {
 public:
  // GPUs by their addresses on the PCI bus, and by nvidia-smi's numbers. Throws an Error if one cannot be
  // found.
  GpuMeter(const std::set<std::string>& addresses, const std::vector<int>& numbers,
           const std::string& library = "libnvidia-ml.so.1");
  GpuMeter(const GpuMeter&) = delete;
  GpuMeter& operator=(const GpuMeter&) = delete;
  ~GpuMeter();

  GpuReading read() const;

 private:
  struct Nvml;
  std::unique_ptr<Nvml> nvml_;
  std::vector<void*> gpus_;
};

}  // namespace assay
