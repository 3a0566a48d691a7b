#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "engine/formats/stored_tensors.h"

namespace assay {

// The tensors of one safetensors file, by name, as views of `content`. Each is checked to lie inside it.
std::map<std::string, StoredTensor> parse_safetensors(std::span<const std::byte> content,
                                                      const std::string& file);

}  // namespace assay
