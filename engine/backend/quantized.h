#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/arithmetic.h"

namespace assay {

class ThreadPool;

// How a number is held in 8 bits or fewer, beside a scale.
enum class Code {
  int8,  // -127 to 127, with ties to even
  fp8,   // E4M3, which saturates at 448
  int4,  // 0 to 15, less a zero point
};

// As --precision spells it.
constexpr const char* name_of(Code code) {
  return code == Code::int8 ? "int8" : code == Code::fp8 ? "fp8" : "int4";
}

// Of an 8-bit code. Numbers get the scale `largest size / this`, and each is coded as `number × (1 / scale)`.
constexpr float largest_of(Code code) { return code == Code::int8 ? 127 : 448; }

// Inputs are rotated in runs of this many, and a quantized matrix has a whole number of runs.
constexpr size_t kRotationRun = 64;

struct Scheme {
  Code code = Code::int8;
  size_t group = 0;  // int4 has a scale for each 32, 64 or 128 inputs; the others, one for each output

  size_t unit() const { return group > kRotationRun ? group : kRotationRun; }
  bool operator==(const Scheme&) const = default;
};

// How a checkpoint wants the inputs of a product quantized: to int8 or fp8, with a scale for each run.
struct InputCoding {
  Code code = Code::int8;
  size_t run = 0;          // a multiple of 8, or 0 for the whole row
  float static_scale = 0;  // if it is 0, each run has its own
  size_t lead = 0;         // a shard may begin this far into a run
};

// What becomes of a row on its way into a quantized product, in this order.
struct Staging {
  // It is put among zeros, this many of them before it: a shard may begin in the middle of a run.
  size_t lead = 0;
  // If there are any, it is multiplied by these, one for each of the matrix's inputs.
  std::vector<float> factors;
  // Each run is multiplied by Sylvester's Hadamard matrix over 8, which spreads outliers. So were the
  // weights.
  bool rotated = false;
  // For int8 and fp8, it is then coded as the weights are: by this scale, or by its own if this is 0.
  float static_scale = 0;
};

// W[N,K] as codes, a byte for each, which a back end packs as it likes. With x̂ the staged row:
//   int8, fp8:  y[n] = (Σ x̂[k] × code[n][k]) × (the row's scale × scales[n]) + bias[n]
//   int4:       y[n] =  Σ x̂[k] × ((code[n][k] - zeros[n][g]) × scales[n][g]) + bias[n],  g = k / group
struct QuantizedMatrix {
  Scheme scheme;
  size_t outputs = 0;
  size_t inputs = 0;  // a multiple of the scheme's unit
  Staging staging;
  std::vector<uint8_t> codes;  // [output][input]
  std::vector<float> scales;   // [output][group]; those of int4 are exact in fp16
  std::vector<uint8_t> zeros;  // likewise, for int4 alone

  size_t groups() const { return scheme.code == Code::int4 ? inputs / scheme.group : 1; }
  // What a code stands for.
  float weight(size_t output, size_t input) const;
};

// With room for those weights, and all of them zero.
QuantizedMatrix blank_matrix(const Scheme& scheme, size_t outputs, size_t inputs);

// Consecutive rows or columns.
struct Slice {
  size_t first = 0;
  size_t count = 0;

  Slice times(size_t unit) const { return {first * unit, count * unit}; }
};

// The promise of a quantized matrix, kept only when a back end loads it: the host never holds a whole model's
// codes. Shards are cut from the quantized whole, so every --tp has the same weights.
struct Narrowing {
  Scheme scheme;
  // Those rows of each part of the whole matrix, as far as it has them, with all its inputs.
  std::function<QuantizedMatrix(Slice rows, ThreadPool& pool)> make;
  Slice rows;
  Slice inputs;

  // The shard's inputs, widened to whole units.
  size_t padded_inputs() const {
    return round_up(inputs.first % scheme.unit() + inputs.count, scheme.unit());
  }
  QuantizedMatrix produce(ThreadPool& pool) const;
};

uint8_t encode_fp8(float value);
float decode_fp8(uint8_t code);

}  // namespace assay
