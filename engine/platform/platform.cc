#include "engine/platform/platform.h"

#include "base/log.h"
#include "engine/platform/gpus.h"

namespace assay {
namespace {

bool a_gpu_works() {
  if (!has_nvidia_driver()) return false;
  try {
    find_gpus();
    return true;
  } catch (const Error& error) {
    // Hiding the GPUs is the usual way to ask for the CPU.
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible == nullptr || *visible != '\0') log_warning("using the CPU, since " + error.problem());
    return false;
  }
}

}  // namespace

bool takes_a_gpu(const EngineOptions& options) {
  // An instruction set is a CPU's.
  const bool is_open = options.device == DeviceKind::automatic && options.instruction_set == "auto";
  return options.device == DeviceKind::cuda || (is_open && a_gpu_works());
}

std::unique_ptr<Platform> choose_platform(const EngineOptions& options) {
  return takes_a_gpu(options) ? make_gpu_platform(options) : make_cpu_platform(options);
}

}  // namespace assay
