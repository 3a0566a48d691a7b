#pragma once

#include <optional>

#include "engine/backend/backend.h"
#include "engine/backend/rank.h"
#include "engine/formats/adapter.h"
#include "engine/formats/checkpoint.h"
#include "engine/model/family.h"
#include "engine/model/random_weights.h"
#include "engine/model/shard.h"
#include "engine/quantize/quantization.h"

namespace assay {

// A model on disk, ready to be loaded onto any number of back ends, from any threads. It starts from the
// config alone, with random weights, which is enough to tell whether the real ones are worth downloading.
class ModelSource {
 public:
  explicit ModelSource(const std::string& model, const std::string& adapter = "",
                       Element precision = Element::f32);

  // Fetches and checks the real weights, which then replace the random ones.
  const Checkpoint& open_checkpoint();

  // Holds for the real weights too, once they are opened, in place of any format that they were shipped in.
  void quantize(const Quantization& quantization);

  const ModelFiles& files() const { return files_; }
  std::string_view family() const { return family_.model_type; }
  const Shard& whole() const { return whole_; }
  const WeightSources& wide_weights() const { return wide_; }
  const std::optional<Checkpoint>& checkpoint() const { return checkpoint_; }
  const std::optional<Adapter>& adapter() const { return adapter_; }
  const std::optional<Quantization>& quantization() const { return quantization_; }
  // As "gguf" or the config's quant_method; empty for plain safetensors.
  std::string format() const;
  bool is_quantized() const;  // as it was shipped

  void release_pages() const;

  using BackendMaker = std::function<std::unique_ptr<Backend>(const Architecture&)>;
  std::unique_ptr<Rank> load(size_t rank, size_t ranks, size_t cache_slots,
                             const BackendMaker& make_backend) const;

 private:
  void locate_weights(TensorStore& store);
  void make_up_weights();

  Element precision_;
  ModelFiles files_;
  Field config_;
  const Family& family_;
  RandomWeights random_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Adapter> adapter_;
  std::optional<Quantization> quantization_;
  WeightSources wide_;
  Shard whole_;
};

}  // namespace assay
