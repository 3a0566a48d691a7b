#include "engine/model/family.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"

namespace assay {
namespace {

constexpr std::array kFamilies = {&kLlama,  &kGpt2,       &kMistral, &kQwen2, &kQwen3,
                                  &kGemma2, &kGemma3Text, &kGemma3,  &kPhi3};

std::vector<std::string> each(std::string_view Family::*name) {
  std::vector<std::string> names(kFamilies.size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = kFamilies[i]->*name;
  return names;
}

// A classifier can have a language model's type and tensors, and would then be scored as if it were one.
void expect_language_model(const Field& config, const Family& family) {
  const auto classes = config.find("architectures");
  if (!classes) return;
  for (const Field& entry : classes->items()) {
    const std::string name = entry.text();
    if (name == family.language_model || name.ends_with("ForCausalLM") || name.ends_with("Model")) continue;
    throw entry.error("the architecture " + excerpt(name) + " is not supported",
                      "Use a causal language model: " + join(each(&Family::language_model), ", ") + ".");
  }
}

}  // namespace

const Family& family_of(const Field& config) {
  const Family& family = *kFamilies[config.at("model_type").one_of(each(&Family::model_type))];
  expect_language_model(config, family);
  return family;
}

void expect_unquantized(const Field& config) {
  const auto quantization = config.find("quantization_config");
  if (!quantization) return;
  throw quantization->error("weights quantized with " +
                                excerpt(quantization->text_or("quant_method", "an unnamed method")) +
                                " are not supported in an encoder",
                            "Use the model's checkpoint in fp32, bf16 or fp16.");
}

size_t size_or(const Field& config, std::string_view key, size_t fallback, size_t most) {
  const auto size = config.find(key);
  if (size && static_cast<size_t>(size->integer_from(1)) > most) {
    throw size->error(size->name() + " is over the limit of " + std::to_string(most),
                      "Restore the model's own config.json.");
  }
  return size ? size->integer_from(1) : fallback;
}

double positive(const Field& field) {
  if (field.number() > 0) return field.number();
  throw field.error(field.name() + " must be above zero", "Restore the model's own config.json.");
}

bool is_null(const Field& config, std::string_view key) {
  return !config.find(key) && config.value().find(key) != nullptr;
}

AttentionShape equal_heads(const Field& config, size_t hidden, size_t heads) {
  if (hidden % heads == 0) return {heads, heads, hidden / heads};
  throw config.error(fmt::format("a width of {} cannot be cut into {} heads", hidden, heads),
                     "Restore the model's own config.json.");
}

Activation activation_or(const Field& config, std::string_view key, Activation fallback) {
  const auto name = config.find(key);
  if (!name) return fallback;
  const size_t index = name->one_of({"silu", "swish", "gelu_new", "gelu_pytorch_tanh", "gelu_fast", "gelu"});
  return index < 2 ? Activation::silu : index < 5 ? Activation::gelu_tanh : Activation::gelu_erf;
}

void locate_embedding_and_head(const std::string& embedding, bool tied, const Architecture& architecture,
                               TensorStore& checkpoint, WeightSources& weights,
                               const std::string& head_module) {
  const auto table = [&](const std::string& module) {
    return checkpoint.stack({{module, architecture.vocabulary}}, architecture.hidden, false);
  };
  // A tied checkpoint may keep its one table under either name, or under both. If the two differ,
  // transformers uses both.
  const bool has_head = checkpoint.has(head_module + ".weight");
  weights.embedding =
      table(tied && has_head && !checkpoint.has(embedding + ".weight") ? head_module : embedding);
  if (tied && !has_head) {
    const auto untied =
        checkpoint.untied_head(embedding + ".weight", {architecture.vocabulary, architecture.hidden});
    if (untied) weights.head = {{*untied}};
    return;
  }
  const MatrixSource head = table(head_module);
  if (!tied || !have_equal_values(head.parts[0], weights.embedding.parts[0])) weights.head = head;
}

}  // namespace assay
