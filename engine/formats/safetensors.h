#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace assay {

struct StoredTensor {
  std::string file;
  std::string type;  // as safetensors spells it: F32, BF16, ...
  std::vector<size_t> shape;
  std::span<const std::byte> bytes;
};

// The tensors of one safetensors file, by name, as views of `content`. Each is checked to lie inside it.
std::map<std::string, StoredTensor> parse_safetensors(std::span<const std::byte> content,
                                                      const std::string& file);

}  // namespace assay
