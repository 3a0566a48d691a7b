#include "engine/platform/gpu_meter.h"

#include "harness/load/resource_watch.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using Clock = std::chrono::steady_clock;

TEST(GpuMeter, AddsUpItsGpusEachOnce) {
  const GpuReading both = GpuMeter({"00000000:b3:00.0"}, {0, 1}, STAND_IN_NVML).read();
  EXPECT_DOUBLE_EQ(both.utilization.value(), 0.7);
  EXPECT_EQ(both.memory_bytes, 12e9);
  EXPECT_EQ(both.watts, 400);
  EXPECT_FALSE(both.joules);
}

TEST(GpuMeter, SaysWhatIsMissing) {
  EXPECT_TRUE(refuses([] { GpuMeter({"00000000:01:00.0"}, {}, STAND_IN_NVML).read(); },
                      {"none at 00000000:01:00.0 (Not Found)"}));
  EXPECT_TRUE(refuses([] { GpuMeter({}, {0}, "libabsent.so").read(); }, {"libabsent.so"}));
}

TEST(ResourceWatch, TakesEnergyFromTheCounterOrElseFromPowerOverTime) {
  for (const auto& [gpu, watts, utilization] : {std::tuple(0, 250.0, 0.6), {1, 300.0, 0.8}}) {
    const GpuMeter meter({}, {gpu}, STAND_IN_NVML);
    const Clock::time_point start = Clock::now();
    ResourceWatch watch(false, &meter);
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    const Resources resources = watch.finish();
    const double longest = std::chrono::duration<double>(Clock::now() - start).count();
    EXPECT_GE(resources.gpu_energy_joules.value(), 0.149 * watts);
    EXPECT_LE(resources.gpu_energy_joules.value(), (longest + 0.001) * watts);
    EXPECT_NEAR(resources.gpu_utilization.value(), utilization, 1e-9);
    EXPECT_FALSE(resources.peak_memory_bytes);
  }
}

}  // namespace
}  // namespace assay::testing
