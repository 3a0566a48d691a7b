#pragma once

#include <string_view>

#include "base/field.h"
#include "engine/backend/architecture.h"
#include "engine/model/tensor_store.h"
#include "engine/model/weights.h"

namespace assay {

// How one `model_type` spells its config and names its tensors. An absent key takes transformers' default.
struct Family {
  std::string_view model_type;
  Architecture (*describe)(const Field& config);
  WeightSources (*locate)(const Field& config, const Architecture& architecture, TensorStore& checkpoint);
  std::string_view language_model;  // its class in transformers
};

extern const Family kLlama;
extern const Family kGpt2;
extern const Family kMistral;
extern const Family kQwen2;
extern const Family kQwen3;
extern const Family kGemma2;
extern const Family kGemma3Text;
extern const Family kGemma3;
extern const Family kPhi3;

// Refuses, by name, a config that no family here would read correctly.
const Family& family_of(const Field& config);

// For the families' own use.
void expect_unquantized(const Field& config);
size_t size_or(const Field& config, std::string_view key, size_t fallback, size_t most = size_t{1} << 24);
constexpr size_t kMostLayers = 1024;
double positive(const Field& field);
// For the keys at which null turns off what an absent key leaves on.
bool is_null(const Field& config, std::string_view key);
AttentionShape equal_heads(const Field& config, size_t hidden, size_t heads);
Activation activation_or(const Field& config, std::string_view key, Activation fallback);
void locate_embedding_and_head(const std::string& embedding, bool tied, const Architecture& architecture,
                               TensorStore& checkpoint, WeightSources& weights,
                               const std::string& head_module = "lm_head");

}  // namespace assay
