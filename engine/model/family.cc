#include "engine/model/family.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "base/text.h"

namespace assay {
namespace {

// A classifier can have a language model's type and tensors, and would then be scored as if it were one.
void expect_language_model(const Field& config) {
  const auto classes = config.find("architectures");
  if (!classes) return;
  for (const Field& entry : classes->items()) {
    const std::string name = entry.text();
    if (!name.ends_with("ForCausalLM") && !name.ends_with("Model")) {
      throw entry.error("the architecture " + excerpt(name) + " is not supported",
                        "Use a causal language model, such as LlamaForCausalLM or GPT2LMHeadModel.");
    }
  }
}

}  // namespace

const Family& family_of(const Field& config) {
  const std::array families = {&kLlama, &kGpt2};
  std::vector<std::string> types(families.size());
  for (size_t i = 0; i < families.size(); ++i) types[i] = families[i]->model_type;
  const Family& family = *families[config.at("model_type").one_of(types)];

  expect_language_model(config);
  expect_unquantized(config);
  return family;
}

void expect_unquantized(const Field& config) {
  const auto quantization = config.find("quantization_config");
  if (!quantization) return;
  throw quantization->error("weights quantized with " +
                                excerpt(quantization->text_or("quant_method", "an unnamed method")) +
                                " are not supported",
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
                               TensorStore& checkpoint, WeightSources& weights) {
  const auto table = [&](const std::string& module) {
    return checkpoint.stack({{module, architecture.vocabulary}}, architecture.hidden, false);
  };
  // A tied checkpoint may keep its one table under either name, or under both. If the two differ,
  // transformers uses both.
  const bool has_head = checkpoint.has("lm_head.weight");
  weights.embedding =
      table(tied && has_head && !checkpoint.has(embedding + ".weight") ? "lm_head" : embedding);
  if (tied && !has_head) return;
  const MatrixSource head = table("lm_head");
  const bool same = tied && head.element() == weights.embedding.element() &&
                    std::memcmp(head.parts[0].data, weights.embedding.parts[0].data, head.bytes()) == 0;
  if (!same) weights.head = head;
}

}  // namespace assay
