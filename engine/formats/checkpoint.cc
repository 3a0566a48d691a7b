#include "engine/formats/checkpoint.h"

#include <fmt/core.h>

#include "base/log.h"
#include "base/text.h"
#include "engine/formats/gguf/model.h"
#include "engine/formats/safetensors.h"

namespace assay {
namespace {

constexpr const char* kSingleFile = "model.safetensors";
constexpr const char* kIndexFile = "model.safetensors.index.json";

}  // namespace

Checkpoint::Checkpoint(const ModelFiles& files) : files_(files) {
  if (const gguf::Model* gguf = files.gguf()) {
    file_names_ = gguf->file_names();
    tensors_ = gguf->tensors();
    packing_ = gguf->packing();
  } else {
    packing_ = packing_of(files.config());
    map_safetensors();
  }
}

bool Checkpoint::has(const std::string& name) const {
  const Module module{module_of(name)};
  return tensors_.has(name) || (name.ends_with(".weight") && (tensors_.has(module.tensor("qweight")) ||
                                                              tensors_.has(module.tensor("weight_packed"))));
}

TensorView Checkpoint::tensor(const std::string& name, const std::vector<size_t>& shape) {
  const auto packed = unpack(name, shape[0], shape.size() == 2 ? shape[1] : 1);
  if (packed) return *packed;
  if (!tensors_.has(name) && has(name)) {
    throw bad_input(
        {tensors_.listing()}, "'" + module_of(name) + "' is quantized, and config.json does not say how",
        "Restore its quantization_config. For GPTQ, that is the content of quantize_config.json, with "
        R"("quant_method": "gptq".)");
  }
  return tensors_.floats(name, shape);
}

TensorView Checkpoint::transposed_matrix(const std::string& name, size_t outputs, size_t inputs) {
  if (files_.gguf() != nullptr) return tensor(name, {outputs, inputs});
  const auto packed = unpack(name, outputs, inputs);
  return packed ? *packed : tensors_.floats(name, {inputs, outputs}).transposed();
}

void Checkpoint::warn_of_unused_weights() const {
  std::vector<std::string> unused = tensors_.unused();
  // Older checkpoints also hold constants: rotary frequencies and the causal mask.
  std::erase_if(unused, [](const std::string& name) {
    return name.ends_with(".inv_freq") || name.ends_with(".attn.bias") || name.ends_with(".masked_bias") ||
           is_for_images(name);
  });
  if (unused.empty()) return;
  log_warning(fmt::format("{}: {} of its tensors are not used, such as {}. {}", tensors_.listing(),
                          unused.size(), excerpt(unused.front()), kSameModel));
}

void Checkpoint::release_pages() const {
  for (const MappedFile& mapping : mappings_) mapping.release_pages();
  if (files_.gguf() != nullptr) files_.gguf()->release_pages();
}

void Checkpoint::map_safetensors() {
  std::optional<std::filesystem::path> listing = files_.find(kSingleFile);
  std::set<std::string> names;
  if (listing) {
    names = {kSingleFile};
  } else if (listing = files_.find(kIndexFile); listing) {
    for (const Field& shard : read_json_file(*listing).at("weight_map").members()) names.insert(shard.text());
  } else {
    throw bad_input(
        {files_.name()}, fmt::format("there is no {} or {}", kSingleFile, kIndexFile),
        "Give a safetensors file of another name the first of these, and --model a GGUF file's own path. "
        "Convert other weights, such as pytorch_model.bin, with transformers' save_pretrained.");
  }
  file_names_.assign(names.begin(), names.end());
  std::map<std::string, StoredTensor> tensors;
  for (const std::string& name : names) {
    const std::filesystem::path path = files_.require(name);
    tensors.merge(parse_safetensors(mappings_.emplace_back(path).bytes(), path));
  }
  tensors_ = StoredTensors(listing.value(), std::move(tensors));
}

std::optional<TensorView> Checkpoint::unpack(const std::string& name, size_t outputs, size_t inputs) {
  if (!packing_) return std::nullopt;
  auto matrix = packing_->read(tensors_, {module_of(name), outputs, inputs, name.ends_with(".bias")});
  if (!matrix) return std::nullopt;
  return encoded_.emplace_back(std::move(matrix))->view();
}

}  // namespace assay
