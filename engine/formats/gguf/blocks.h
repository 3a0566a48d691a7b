#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/backend/tensor.h"

// GGUF's tensor types. A row is a whole number of blocks, and a block holds its own scales.
namespace assay::gguf {

struct BlockType {
  std::string_view name;
  size_t weights;
  size_t bytes;
  Element element;  // holds each weight exactly
  void (*decode)(const std::byte* block, float* to);
};

// Also for those that cannot be read, so that they can be refused by name.
std::string type_name(uint32_t id);
const BlockType* find_block_type(std::string_view name);
std::vector<std::string> block_type_names();

// Q4_0 is the int4 product's own scheme. Gives the block's scale.
constexpr size_t kFourBitWeights = 32;
constexpr uint8_t kFourBitZero = 8;
float unpack_q4_0(const std::byte* block, uint8_t* codes);

}  // namespace assay::gguf
