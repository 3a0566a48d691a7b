#pragma once

#include "base/field.h"

// The tokenizer's files, from a GGUF file's metadata.
namespace assay::gguf {

Value tokenizer_of(const Field& metadata);
Value tokenizer_config_of(const Field& metadata);
Value generation_config_of(const Field& metadata);

}  // namespace assay::gguf
