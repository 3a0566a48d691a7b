#include "engine/model/model_source.h"

#include "engine/model/transformer.h"

namespace assay {

ModelSource::ModelSource(const std::string& model)
    : files_(ModelFiles::open(model)),
      config_(read_json_file(files_.require("config.json"))),
      family_(family_of(config_)),
      whole_{family_.describe(config_)} {
  locate_weights(random_);
}

const Checkpoint& ModelSource::open_checkpoint() {
  Checkpoint& checkpoint = checkpoint_.emplace(files_);
  locate_weights(checkpoint);
  return checkpoint;
}

void ModelSource::quantize(const Quantization& quantization) {
  quantization_ = quantization;
  whole_.weights = quantized(wide_, quantization);
}

void ModelSource::locate_weights(TensorStore& store) {
  wide_ = family_.locate(config_, whole_.architecture, store);
  whole_.weights = quantization_ ? quantized(wide_, *quantization_) : wide_;
}

void ModelSource::release_pages() const {
  if (checkpoint_) checkpoint_->release_pages();
}

std::unique_ptr<Rank> ModelSource::load(size_t rank, size_t ranks, size_t cache_slots,
                                        const BackendMaker& make_backend) const {
  const Shard shard = shard_of(whole_, rank, ranks);
  return std::make_unique<Transformer>(shard, make_backend(shard.architecture), cache_slots,
                                       [this] { release_pages(); });
}

}  // namespace assay
