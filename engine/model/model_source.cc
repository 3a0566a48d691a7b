#include "engine/model/model_source.h"

#include "engine/formats/shipped.h"
#include "engine/model/transformer.h"

namespace assay {

ModelSource::ModelSource(const std::string& model, const std::string& adapter, Element precision)
    : precision_(precision),
      files_(ModelFiles::open(model)),
      config_(files_.config()),
      family_(family_of(config_)),
      whole_{family_.describe(config_)} {
  if (!adapter.empty()) adapter_.emplace(adapter);
  // A GGUF file is here already, and only its tensors tell what they take.
  if (files_.gguf() != nullptr) {
    open_checkpoint();
  } else {
    make_up_weights();
  }
}

const Checkpoint& ModelSource::open_checkpoint() {
  if (checkpoint_) return *checkpoint_;
  Checkpoint& checkpoint = checkpoint_.emplace(files_);
  if (adapter_) {
    adapter_->attach_to(checkpoint);
    locate_weights(*adapter_);
    adapter_.value().expect_all_used();
  } else {
    locate_weights(checkpoint);
  }
  return checkpoint;
}

std::string ModelSource::format() const {
  if (files_.gguf() != nullptr) return "gguf";
  const auto settings = quantization_settings(config_);
  return settings ? settings->at("quant_method").text() : "";
}

bool ModelSource::is_quantized() const {
  return files_.gguf() != nullptr ? has_quantized_parts(wide_) : !format().empty();
}

void ModelSource::make_up_weights() {
  locate_weights(random_);
  const std::unique_ptr<Packing> packing = packing_of(config_);
  const std::optional<Scheme> scheme = packing ? packing->usual_scheme() : std::nullopt;
  // In fp32, 4-bit weights are decoded to the 16 bits that made-up ones have.
  if (!scheme || (scheme->code == Code::int4 && precision_ == Element::f32)) return;
  whole_.weights.layers = quantized(wide_, {*scheme}).layers;
}

void ModelSource::quantize(const Quantization& quantization) {
  quantization_ = quantization;
  whole_.weights = quantized(wide_, quantization);
}

void ModelSource::locate_weights(TensorStore& store) {
  wide_ = family_.locate(config_, whole_.architecture, store);
  whole_.weights = quantization_ ? quantized(wide_, *quantization_) : as_shipped(wide_, precision_);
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
