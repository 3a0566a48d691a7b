#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/field.h"
#include "engine/backend/encoded_matrix.h"
#include "engine/formats/stored_tensors.h"

namespace assay {

// The weights of a module, such as model.layers.0.mlp.up_proj. A vector is one column.
struct Module {
  std::string name;
  size_t outputs = 0;
  size_t inputs = 0;
  bool is_bias = false;

  std::string tensor(const char* suffix) const { return name + "." + suffix; }
};

inline std::string module_of(const std::string& tensor) { return tensor.substr(0, tensor.rfind('.')); }

// Gemma 3's checkpoints hold such tensors beside the language model's.
inline bool is_for_images(const std::string& tensor) {
  return tensor.find("vision_tower.") != std::string::npos ||
         tensor.find("multi_modal_projector.") != std::string::npos;
}

// How a checkpoint stores the weights that are not plain floats.
class Packing {
 public:
  virtual ~Packing() = default;

  // Null if the module's weights are plain floats after all.
  virtual std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const = 0;

  // What its layers will likely be held in. Made-up weights take it, to budget for the real ones.
  virtual std::optional<Scheme> usual_scheme() const = 0;
};

// Its `quantization_config`, which early llm-compressor called `compression_config`.
std::optional<Field> quantization_settings(const Field& config);

// Null if the config has no such settings. Refuses by name what would not be run as meant.
std::unique_ptr<Packing> packing_of(const Field& config);

// Each takes the `quantization_config`.
std::unique_ptr<Packing> gptq_packing(const Field& settings);
std::unique_ptr<Packing> awq_packing(const Field& settings);
std::unique_ptr<Packing> compressed_tensors_packing(const Field& settings);
std::unique_ptr<Packing> fp8_packing(const Field& settings);

}  // namespace assay
