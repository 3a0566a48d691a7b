#include "engine/platform/gpu_meter.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/shared_library.h"

namespace assay {
namespace {

// NVML's types, which are declared here so that a build needs none of its files.
using Handle = void*;
using Status = int;
constexpr Status kSuccess = 0;

struct Utilization {
  unsigned gpu_percent;
  unsigned memory_percent;
};

struct Memory {
  unsigned long long total;
  unsigned long long free;
  unsigned long long used;
};

template <class Answer>
using Query = Status(Handle, Answer*);

template <class Answer, class Figure>
std::optional<double> sum_over(const std::vector<Handle>& gpus, Query<Answer>* query, Figure figure) {
  double sum = 0;
  for (Handle gpu : gpus) {
    Answer answer{};
    if (query(gpu, &answer) != kSuccess) return std::nullopt;
    sum += figure(answer);
  }
  return sum;
}

Error unreadable(const std::string& reason) {
  return bad_input({}, "the GPUs cannot be metered: " + reason,
                   "Check the driver and the GPUs with nvidia-smi.");
}

}  // namespace

struct GpuMeter::Nvml {
  explicit Nvml(const std::string& file) : library(file) {
    if (!library.failure().empty()) throw unreadable(library.failure());
    expect(start(), "NVML did not start");
  }
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() { stop(); }

  void expect(Status status, const std::string& failure) const {
    if (status != kSuccess) throw unreadable(fmt::format("{} ({})", failure, explain(status)));
  }

  SharedLibrary library;
  Status (*start)() = library.find<Status()>("nvmlInit_v2");
  Status (*stop)() = library.find<Status()>("nvmlShutdown");
  const char* (*explain)(Status) = library.find<const char*(Status)>("nvmlErrorString");
  Status (*by_address)(const char*, Handle*) =
      library.find<Status(const char*, Handle*)>("nvmlDeviceGetHandleByPciBusId_v2");
  Status (*by_number)(unsigned,
                      Handle*) = library.find<Status(unsigned, Handle*)>("nvmlDeviceGetHandleByIndex_v2");
  Query<Utilization>* utilization = library.find<Query<Utilization>>("nvmlDeviceGetUtilizationRates");
  Query<Memory>* memory = library.find<Query<Memory>>("nvmlDeviceGetMemoryInfo");
  Query<unsigned>* milliwatts = library.find<Query<unsigned>>("nvmlDeviceGetPowerUsage");
  Query<unsigned long long>* millijoules =
      library.find<Query<unsigned long long>>("nvmlDeviceGetTotalEnergyConsumption");
};

GpuMeter::GpuMeter(const std::set<std::string>& addresses, const std::vector<int>& numbers,
                   const std::string& library)
    : nvml_(std::make_unique<Nvml>(library)) {
  for (const std::string& address : addresses)
    nvml_->expect(nvml_->by_address(address.c_str(), &gpus_.emplace_back()), "there is none at " + address);
  for (const int number : numbers) {
    nvml_->expect(nvml_->by_number(static_cast<unsigned>(number), &gpus_.emplace_back()),
                  fmt::format("there is no GPU {}", number));
  }
  std::ranges::sort(gpus_);
  gpus_.erase(std::ranges::unique(gpus_).begin(), gpus_.end());
}

GpuMeter::~GpuMeter() = default;

GpuReading GpuMeter::read() const {
  const auto count = static_cast<double>(gpus_.size());
  const auto thousandths = [](auto milli) { return static_cast<double>(milli) / 1000; };
  return {
      sum_over(gpus_, nvml_->utilization, [&](Utilization use) { return use.gpu_percent / 100.0 / count; }),
      sum_over(gpus_, nvml_->memory, [](Memory memory) { return static_cast<double>(memory.used); }),
      sum_over(gpus_, nvml_->milliwatts, thousandths), sum_over(gpus_, nvml_->millijoules, thousandths)};
}

}  // namespace assay
