#pragma once

#include "engine/platform/gpus.h"
#include "tests/engine/cuda/emulator/machine.h"
#include "tests/harness/program.h"

namespace assay::testing {

// Four fresh emulated GPUs, for this process and those that it starts.
class OnEmulatedGpus : public ProgramTest {
 protected:
  OnEmulatedGpus() {
    settings = {};
    tally = {};
  }

  static EngineOptions on_gpus(std::vector<int> gpus, size_t ranks = 1, Element precision = Element::f32) {
    return {.device = DeviceKind::cuda,
            .precision = precision,
            .tensor_parallel = ranks,
            .gpus = std::move(gpus),
            .batch_tokens = 150};
  }

  emulator::Settings& settings = emulator::settings();
  emulator::Tally& tally = emulator::tally();

 private:
  ScopedVariable visible_{"CUDA_VISIBLE_DEVICES", std::nullopt};
  ScopedVariable messages_{"TMPDIR", folder.path()};
};

class InEachPrecision : public OnEmulatedGpus, public ::testing::WithParamInterface<Element> {
 protected:
  // The most that one rounding to the precision changes a value, as a share of it.
  const double rounding = GetParam() == Element::f32   ? 0x1p-24
                          : GetParam() == Element::f16 ? 0x1p-11
                                                       : 0x1p-8;
};

}  // namespace assay::testing

#define INSTANTIATE_IN_EACH_PRECISION(suite)                                                      \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(Element::bf16, Element::f16, Element::f32), \
                           [](const auto& precision) { return name_of(precision.param); })
