// NVML's interface, for two GPUs. Only the first has an energy counter, which runs at 250 W while its power
// reads 100 W, so that a test can tell which was used.
#include <array>
#include <chrono>
#include <string_view>

namespace {

constexpr int kSuccess = 0;
constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;

struct Gpu {
  std::string_view address;
  unsigned percent_busy;
  unsigned long long bytes_used;
  unsigned milliwatts;
};

constexpr std::array<Gpu, 2> kGpus = {
    {{"00000000:17:00.0", 60, 5'000'000'000, 100'000}, {"00000000:b3:00.0", 80, 7'000'000'000, 300'000}}};

}  // namespace

extern "C" {

int nvmlInit_v2() { return kSuccess; }
int nvmlShutdown() { return kSuccess; }
const char* nvmlErrorString(int status) { return status == kNotFound ? "Not Found" : "Not Supported"; }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const Gpu** gpu) {
  if (index >= kGpus.size()) return kNotFound;
  *gpu = &kGpus[index];
  return kSuccess;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, const Gpu** gpu) {
  unsigned index = 0;
  while (index < kGpus.size() && kGpus[index].address != address) ++index;
  return nvmlDeviceGetHandleByIndex_v2(index, gpu);
}

int nvmlDeviceGetUtilizationRates(const Gpu* gpu, std::array<unsigned, 2>* gpu_and_memory) {
  *gpu_and_memory = {gpu->percent_busy, 1};
  return kSuccess;
}

int nvmlDeviceGetMemoryInfo(const Gpu* gpu, std::array<unsigned long long, 3>* total_free_used) {
  constexpr unsigned long long kTotal = 80'000'000'000;
  *total_free_used = {kTotal, kTotal - gpu->bytes_used, gpu->bytes_used};
  return kSuccess;
}

int nvmlDeviceGetPowerUsage(const Gpu* gpu, unsigned* milliwatts) {
  *milliwatts = gpu->milliwatts;
  return kSuccess;
}

int nvmlDeviceGetTotalEnergyConsumption(const Gpu* gpu, unsigned long long* millijoules) {
  if (gpu != kGpus.data()) return kNotSupported;
  *millijoules = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(4);
  return kSuccess;
}
}
