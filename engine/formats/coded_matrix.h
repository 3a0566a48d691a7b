#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/formats/packing.h"

// What GPTQ, AWQ, compressed-tensors and FP8 have in common: weight = scale × (code - zero point).
namespace assay {

constexpr size_t kWordBits = 32;

// A table of codes of up to 8 bits, in any of the orders that those formats pack them in.
struct CodeTable {
  enum class Kind {
    unsigned_words,  // lowest bits first, in 32-bit words; a code may lie across two
    signed_bytes,
    fp8_bytes,
  };

  const std::byte* data = nullptr;
  Kind kind = Kind::unsigned_words;
  size_t bits = 8;
  // Codes are packed along lines. Strides are in words, or in bytes for the other kinds.
  size_t line_stride = 0;
  size_t word_stride = 1;
  bool lines_are_columns = false;
  bool is_interleaved = false;  // AWQ: a word holds its even codes, and then its odd ones
  uint32_t word_addend = 0;     // GPTQ: what was taken from each word before it was stored

  // For fp8, the code's bits.
  int at(size_t row, size_t column) const;
};

// The weights that share a scale.
struct Block {
  size_t outputs = 1;
  size_t inputs = 1;
};

struct CodedParts {
  Module module;
  Block block;
  CodeTable codes;                 // [output][input]
  TensorView scales;               // [block of outputs][group of inputs]
  std::optional<CodeTable> zeros;  // likewise
  int zero = 0;                    // is added to each of those, or stands for them all
  std::vector<uint32_t> group_of;  // each input's, if they were quantized in another order
  std::optional<InputCoding> input_coding;
};

std::unique_ptr<EncodedMatrix> coded_matrix(CodedParts parts);

// The scheme whose product can take such weights as they are, if their order and scales allow.
std::optional<Scheme> four_bit_scheme(size_t bits, size_t group_inputs);

// The rest is for the formats' own use. Each checks what it reads.

// [outputs, inputs], as a config lists them.
Block read_block(const Field& sizes);
void expect_codable_run(const Field& setting, size_t run);

// All but the codes and the zero points, from scales of [block of outputs][group of inputs].
CodedParts scaled_in_blocks(StoredTensors& tensors, const std::string& scales, const Module& module,
                            Block block);
// Of I8 or F8_E4M3.
CodeTable byte_table(StoredTensors& tensors, const std::string& name, const std::string& type,
                     const std::vector<size_t>& shape);

// Empty if there is no such tensor, or if it has the inputs in their own order.
std::vector<uint32_t> read_group_order(StoredTensors& tensors, const std::string& name,
                                       const CodedParts& parts);

// The one number of an `input_scale`.
float read_static_scale(StoredTensors& tensors, const Module& module);

}  // namespace assay
