#pragma once

#include <string_view>

#include "base/field.h"
#include "engine/backend/architecture.h"
#include "engine/model/checkpoint.h"
#include "engine/model/weights.h"

namespace assay {

// How one `model_type` spells its config and names its tensors. An absent key takes transformers' default.
struct Family {
  std::string_view model_type;
  Architecture (*describe)(const Field& config);
  WeightSources (*locate)(const Field& config, const Architecture& architecture, Checkpoint& checkpoint);
};

extern const Family kLlama;
extern const Family kGpt2;

// Refuses, by name, a config that no family here would read correctly.
const Family& family_of(const Field& config);

// For the families' own use.
size_t size_or(const Field& config, std::string_view key, size_t fallback);
Activation activation_or(const Field& config, std::string_view key, Activation fallback);
void locate_embedding_and_head(const std::string& embedding, bool tied, const Architecture& architecture,
                               Checkpoint& checkpoint, WeightSources& weights);

}  // namespace assay
