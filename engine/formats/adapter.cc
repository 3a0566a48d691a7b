#include "engine/formats/adapter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "engine/formats/safetensors.h"

namespace assay {
namespace {

constexpr const char* kItsOwnModel = "Give --model the model that the adapter was trained on.";

// The classes of one model wrap its layers in different names.
std::string bare_name(std::string module) {
  constexpr std::array<std::string_view, 4> kWrappers = {"base_model.", "model.", "transformer.",
                                                         "language_model."};
  const auto starts_it = [&](std::string_view wrapper) { return module.starts_with(wrapper); };
  while (std::ranges::any_of(kWrappers, starts_it)) module.erase(0, module.find('.') + 1);
  return module;
}

std::string adapted_module(const std::string& tensor) {
  const size_t end = std::min(tensor.find(".lora_"), tensor.find(".base_layer."));
  return end == std::string::npos ? module_of(tensor) : tensor.substr(0, end);
}

ModelFiles open_files(const std::string& name) {
  ModelFiles files = ModelFiles::open(name);
  if (!files.find(Adapter::kConfigFile))
    throw bad_input({name}, fmt::format("there is no {}", Adapter::kConfigFile),
                    "Give --adapter a folder as PEFT saves it.");
  if (!files.find(Adapter::kWeightsFile)) {
    throw bad_input({name}, fmt::format("there is no {}", Adapter::kWeightsFile),
                    "Only safetensors are read. Load an adapter_model.bin with PEFT, and save it again.");
  }
  return files;
}

// W + scale × B·A, for B[outputs, rank] and A[rank, inputs]. With DoRA, each row is then set to its length.
class MergedMatrix final : public EncodedMatrix {
 public:
  MergedMatrix(const TensorView& base, const TensorView& a, const TensorView& b, float scale,
               std::optional<TensorView> lengths)
      : EncodedMatrix({.rows = base.rows,
                       .columns = base.columns,
                       .is_quantized = base.encoded != nullptr && base.encoded->traits().is_quantized}),
        base_(base),
        b_(b),
        scale_(scale),
        lengths_(lengths),
        a_(a.rows, std::vector<float>(round_up(a.columns, kBlock))) {
    for (size_t rank = 0; rank < a.rows; ++rank) a.read_row(rank, a_[rank].data());
  }

  void decode(size_t row, float* to) const override {
    const size_t width = traits().columns;
    base_.read_row(row, to);
    std::vector<float> factors(a_.size());
    b_.read_row(row, factors.data());
    for (size_t first = 0; first < width; first += kBlock) {
      std::array<float, kBlock> sums{};
      for (size_t rank = 0; rank < a_.size(); ++rank) {
        for (size_t i = 0; i < kBlock; ++i) sums[i] += factors[rank] * a_[rank][first + i];
      }
      for (size_t i = 0; i < std::min(kBlock, width - first); ++i) to[first + i] += scale_ * sums[i];
    }
    if (!lengths_) return;
    const auto stretch =
        static_cast<float>(lengths_->at(row) / std::sqrt(std::inner_product(to, to + width, to, 0.0)));
    for (size_t i = 0; i < width; ++i) to[i] *= stretch;
  }

 private:
  static constexpr size_t kBlock = 32;  // of a constant size, which the compiler turns into vectors

  TensorView base_;
  TensorView b_;
  float scale_;
  std::optional<TensorView> lengths_;
  std::vector<std::vector<float>> a_;
};

}  // namespace

Adapter::Adapter(const std::string& name)
    : files_(open_files(name)),
      settings_(read_json_file(files_.require(kConfigFile))),
      mapping_(files_.require(kWeightsFile)),
      tensors_(files_.require(kWeightsFile),
               parse_safetensors(mapping_.bytes(), files_.require(kWeightsFile))) {
  for (const std::string& tensor : tensors_.unused())
    modules_[bare_name(adapted_module(tensor))] = adapted_module(tensor);
  if (modules_.empty()) throw bad_input({tensors_.listing()}, "the adapter has no tensors", "Save it again.");
}

TensorView Adapter::tensor(const std::string& name, const std::vector<size_t>& shape) {
  // The model's is asked for in any case, so that it is checked and counts as used.
  const TensorView base = base_->tensor(name, shape);
  const auto own = replacement(name);
  return merged(name, own ? tensors_.floats(*own, shape) : base);
}

TensorView Adapter::transposed_matrix(const std::string& name, size_t outputs, size_t inputs) {
  const TensorView base = base_->transposed_matrix(name, outputs, inputs);
  const auto own = replacement(name);
  return merged(name, own ? tensors_.floats(*own, {inputs, outputs}).transposed() : base);
}

std::optional<TensorView> Adapter::untied_head(const std::string& embedding,
                                               const std::vector<size_t>& shape) {
  if (own_name(module_of(embedding)).empty() && own_name("lm_head").empty()) return std::nullopt;
  const std::string head = "lm_head.weight";
  const auto own = replacement(head);
  return merged(head, own ? tensors_.floats(*own, shape) : base_->tensor(embedding, shape));
}

void Adapter::expect_all_used() const {
  std::vector<std::string> unused = tensors_.unused();
  std::erase_if(unused, is_for_images);
  if (unused.empty()) return;
  throw bad_input({tensors_.listing()},
                  fmt::format("{} of the adapter's tensors fit nothing in the model, such as {}",
                              unused.size(), excerpt(bare_name(unused.front()))),
                  kItsOwnModel);
}

std::string Adapter::own_name(const std::string& module) const {
  const auto found = modules_.find(bare_name(module));
  return found == modules_.end() ? "" : found->second;
}

std::optional<std::string> Adapter::replacement(const std::string& name) const {
  const std::string module = own_name(module_of(name));
  const std::string ending = name.substr(module_of(name).size());
  for (const char* layer : {"", ".base_layer"}) {
    if (std::string own = fmt::format("{}{}{}", module, layer, ending); tensors_.has(own)) return own;
  }
  return std::nullopt;
}

TensorView Adapter::merged(const std::string& name, const TensorView& base) {
  const Module module{own_name(module_of(name)), base.rows, base.columns};
  const bool is_table = tensors_.has(module.tensor("lora_embedding_A"));
  const std::string first = module.tensor(is_table ? "lora_embedding_A" : "lora_A.weight");
  if (!name.ends_with(".weight") || !tensors_.has(first)) return base;
  if (base.encoded != nullptr && base.encoded->traits().input_coding) {
    throw bad_input({"--adapter"},
                    "an adapter on a checkpoint that quantizes its activations is not supported",
                    "Merge the adapter, and quantize the result.");
  }
  if (is_table && settings_.is_dora)
    throw tensors_.error(first, "is for DoRA on an embedding, which is not supported",
                         "Merge the adapter with PEFT.");

  const std::vector<size_t>& shape = tensors_.peek(first).shape;
  const size_t rank = shape.empty() ? 1 : std::max<size_t>(shape[0], 1);
  const auto factor = [&](const std::string& own, const std::vector<size_t>& sizes) {
    try {
      return tensors_.floats(own, sizes);
    } catch (const Error& error) {
      throw bad_input(error.place(), error.problem(),
                      error.remedy() == kSameModel ? kItsOwnModel : error.remedy());
    }
  };
  // An embedding's factors are those of its transpose.
  const TensorView a = is_table
                           ? factor(module.tensor("lora_embedding_B"), {module.inputs, rank}).transposed()
                           : factor(first, {rank, module.inputs});
  const TensorView b = is_table ? factor(first, {rank, module.outputs}).transposed()
                                : factor(module.tensor("lora_B.weight"), {module.outputs, rank});
  std::optional<TensorView> lengths;
  if (settings_.is_dora) lengths = factor(module.tensor("lora_magnitude_vector"), {module.outputs});
  return merged_
      .emplace_back(
          std::make_unique<MergedMatrix>(base, a, b, settings_.scale_of(module.name, rank), lengths))
      ->view();
}

}  // namespace assay
