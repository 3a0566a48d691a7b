#include "engine/formats/packing.h"

#include <array>

namespace assay {

std::optional<Field> quantization_settings(const Field& config) {
  const auto settings = config.find("quantization_config");
  return settings ? settings : config.find("compression_config");
}

std::unique_ptr<Packing> packing_of(const Field& config) {
  const auto settings = quantization_settings(config);
  if (!settings) return nullptr;
  if (const auto cache = settings->find("kv_cache_scheme")) {
    throw cache->error("a KV cache with stored scales (kv_cache_scheme) is not supported",
                       "Set it to null. --kv-cache fp8 or int8 then codes the cache with scales of its own.");
  }
  constexpr std::array kReaders = {gptq_packing, awq_packing, compressed_tensors_packing, fp8_packing};
  return kReaders[settings->at("quant_method").one_of({"gptq", "awq", "compressed-tensors", "fp8"})](
      *settings);
}

}  // namespace assay
