#pragma once

#include <map>
#include <span>
#include <string>

#include "base/value.h"
#include "engine/formats/stored_tensors.h"

namespace assay::gguf {

struct Container {
  Value::Map metadata;
  // With shapes as PyTorch has them, outputs first. One of a type that cannot be read has no bytes.
  std::map<std::string, StoredTensor> tensors;
};

// One file. Its tensors are views of `content`, and each is checked to lie inside it.
Container parse(std::span<const std::byte> content, const std::string& file);

}  // namespace assay::gguf
