#include "engine/formats/packing.h"

#include <array>

namespace assay {

std::unique_ptr<Packing> packing_of(const Field& config) {
  const auto settings = config.find("quantization_config");
  if (!settings) return nullptr;
  constexpr std::array kReaders = {gptq_packing, awq_packing, compressed_tensors_packing, fp8_packing};
  return kReaders[settings->at("quant_method").one_of({"gptq", "awq", "compressed-tensors", "fp8"})](
      *settings);
}

}  // namespace assay
