#include "engine/formats/checkpoint.h"

#include <fmt/core.h>

#include "base/field.h"
#include "base/log.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr const char* kSingleFile = "model.safetensors";
constexpr const char* kIndexFile = "model.safetensors.index.json";
constexpr const char* kSameModel = "Check that config.json and the weights belong to the same model.";

std::string describe_shape(const std::vector<size_t>& shape) {
  std::vector<std::string> sizes(shape.size());
  for (size_t i = 0; i < shape.size(); ++i) sizes[i] = std::to_string(shape[i]);
  return "[" + join(sizes, ", ") + "]";
}

Element element_of(const std::string& name, const StoredTensor& tensor) {
  if (tensor.type == "F32") return Element::f32;
  if (tensor.type == "BF16") return Element::bf16;
  if (tensor.type == "F16") return Element::f16;
  throw bad_input({tensor.file},
                  fmt::format("tensor '{}' is {}, which is not supported", name, excerpt(tensor.type)),
                  "Use a checkpoint in F32, BF16 or F16.");
}

}  // namespace

Checkpoint::Checkpoint(const ModelFiles& files) {
  if (const auto single = files.find(kSingleFile)) {
    listing_ = *single;
    file_names_ = {kSingleFile};
  } else if (const auto index = files.find(kIndexFile)) {
    listing_ = *index;
    std::set<std::string> shards;
    for (const Field& shard : read_json_file(*index).at("weight_map").members()) shards.insert(shard.text());
    file_names_.assign(shards.begin(), shards.end());
  } else {
    throw bad_input({files.name()}, fmt::format("there is no {} or {}", kSingleFile, kIndexFile),
                    "Only safetensors weights are read. Convert others, such as pytorch_model.bin, with "
                    "transformers' save_pretrained.");
  }
  for (const std::string& name : file_names_) {
    const std::filesystem::path path = files.require(name);
    tensors_.merge(parse_safetensors(mappings_.emplace_back(path).bytes(), path));
  }
}

TensorView Checkpoint::tensor(const std::string& name, const std::vector<size_t>& shape) {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw bad_input({listing_}, "there is no tensor '" + name + "'", kSameModel);
  used_.insert(name);
  const StoredTensor& stored = found->second;
  const Element element = element_of(name, stored);
  if (stored.shape != shape) {
    throw bad_input({stored.file},
                    fmt::format("tensor '{}' has shape {}, but the config implies {}", name,
                                describe_shape(stored.shape), describe_shape(shape)),
                    kSameModel);
  }
  const size_t columns = shape.size() == 2 ? shape[1] : 1;
  const TensorView view{stored.bytes.data(), element, shape[0], columns, columns};
  if (view.bytes() != stored.bytes.size()) {
    throw bad_input({stored.file},
                    fmt::format("tensor '{}' does not have as many bytes as its shape needs", name),
                    "Delete the file, and copy or download it again.");
  }
  return view;
}

void Checkpoint::warn_of_unused_weights() const {
  std::vector<std::string> unused;
  for (const auto& [name, tensor] : tensors_) {
    // Older checkpoints also hold constants: rotary frequencies and the causal mask.
    const bool constant =
        name.ends_with(".inv_freq") || name.ends_with(".attn.bias") || name.ends_with(".masked_bias");
    if (!constant && !used_.contains(name)) unused.push_back(name);
  }
  if (unused.empty()) return;
  log_warning(fmt::format("{}: {} of its tensors are not used, such as {}. {}", listing_, unused.size(),
                          excerpt(unused.front()), kSameModel));
}

void Checkpoint::release_pages() const {
  for (const MappedFile& mapping : mappings_) mapping.release_pages();
}

}  // namespace assay
