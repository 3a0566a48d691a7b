#pragma once

#include "base/field.h"
#include "engine/formats/stored_tensors.h"

namespace assay::gguf {

// As `general.architecture` spells them. Mistral's files are llama's.
enum class ArchitectureName { llama, qwen2, qwen3, gemma2, gemma3, phi3, gpt2 };

ArchitectureName architecture_of(const Field& metadata);

// The config.json that says the same. Some of that shows only in the tensors, under GGUF's names.
Value config_of(const Field& metadata, StoredTensors tensors);

}  // namespace assay::gguf
