// Each function puts its kernel on the stream and returns. Every pointer is to device memory.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include "engine/backend/architecture.h"
#include "engine/backend/tensor.h"
#include "engine/cuda/kernels/int4.h"
#include "engine/cuda/kernels/plan.h"

namespace assay::cuda {

// Rows are padded to a multiple of this many elements, which makes 16-byte loads and cuBLASLt's fast kernels
// legal at any width. Products read the padding, so every kernel keeps it zero.
constexpr int kPack = 8;

struct DeviceRows {
  void* data = nullptr;
  Element element = Element::f32;
  int count = 0;
  int width = 0;
  int stride = 0;

  size_t row_bytes() const { return stride * size_of(element); }
  size_t bytes() const { return count * row_bytes(); }
  DeviceRows slice(int first, int rows) const {
    return {static_cast<std::byte*>(data) + first * row_bytes(), element, rows, width, stride};
  }
};

// A side of one of cuBLASLt's products, which has more types than `Element`.
struct Operand {
  void* data = nullptr;
  cudaDataType type = CUDA_R_32F;
  int count = 0;
  int stride = 0;
};

constexpr cudaDataType type_of(Element element) {
  return element == Element::f32 ? CUDA_R_32F : element == Element::bf16 ? CUDA_R_16BF : CUDA_R_16F;
}

constexpr size_t bytes_of(cudaDataType type) {
  if (type == CUDA_R_8I || type == CUDA_R_8F_E4M3) return 1;
  return type == CUDA_R_16BF || type == CUDA_R_16F ? 2 : 4;
}

// A row for each slot, with its keys and then its values. If they are coded, they are a byte each, and after
// them comes a scale for each head's key and then for each head's value. The rows then count as floats.
struct DeviceCache {
  DeviceRows rows;
  bool is_coded = false;
  Code code = Code::int8;
};

// rowwise.cu

// `tokens` holds the rows from `first_token` on, and any other token gives zeros. They are multiplied by
// `scale`. `positions` may have no data.
void embed(const PlannedRow* rows, const DeviceRows& tokens, int first_token, float scale,
           const DeviceRows& positions, const DeviceRows& out, cudaStream_t stream);
void gather(const int32_t* indices, const DeviceRows& from, const DeviceRows& to, cudaStream_t stream);

struct DeviceNorm {
  NormKind kind = NormKind::rms;
  float epsilon = 0;
  const float* scale = nullptr;  // both padded with zeros
  const float* bias = nullptr;
};

// `update` may have no data.
void add_and_normalize(const DeviceRows& update, const DeviceRows& residual, const DeviceNorm& norm,
                       const DeviceRows& out, cudaStream_t stream);
// The first heads of each row, in place, by their root mean square.
void normalize_heads(const DeviceRows& rows, int heads, int head_size, const DeviceNorm& norm,
                     cudaStream_t stream);
void activate(Activation activation, bool gated, const DeviceRows& in, const DeviceRows& out,
              cudaStream_t stream);

// The sum of `count` arrays of `packs` packs that follow one another, taken in their order in fp32.
void add_parts(Element element, const void* parts, int count, size_t packs, void* out, cudaStream_t stream);

// staging.cu

struct DeviceStaging {
  int lead = 0;
  const float* factors = nullptr;
  bool rotated = false;
  float static_scale = 0;
};

// `out` is of the rows' own type, or fp32.
void stage_rows(const DeviceRows& in, const DeviceStaging& staging, const DeviceRows& out,
                cudaStream_t stream);
// Stages and codes them. `out` is of the code's type, or bf16. A row that is not finite gets NaN as its
// scale.
void code_rows(const DeviceRows& in, const DeviceStaging& staging, Code code, const Operand& out,
               float* scales, cudaStream_t stream);

// Gives what the codes stand for, for a product that takes floats.
void code_inputs(const DeviceRows& in, const InputCoding& coding, const DeviceRows& out, cudaStream_t stream);

struct Rescaling {
  const float* row_scales = nullptr;
  const float* output_scales = nullptr;  // both padded with zeros
  const float* bias = nullptr;
};

// The sums are int32 or fp32.
void scale_sums(const Operand& sums, const Rescaling& by, const DeviceRows& out, cudaStream_t stream);

// int4.cu

// `in` is staged, and of the type of `out`.
void multiply_int4(const DeviceRows& in, const Int4Matrix& matrix, const DeviceRows& out,
                   cudaStream_t stream);

// positions.cu

struct DeviceRope {
  const float* frequencies = nullptr;  // the usual ones, then the long ones
  float magnitude = 1;
};

// Each row of `turns` gets the cosines, then the sines. For the two after this, `turns` may have no data, or
// be narrower than a head.
void find_turns(const PlannedRow* rows, const DeviceRope& rope, const DeviceRows& turns, cudaStream_t stream);
void rotate(const DeviceRows& turns, const DeviceRows& heads, int head_size, cudaStream_t stream);
void write_cache(const PlannedRow* rows, const DeviceRows& turns, const DeviceRows& keys_values,
                 int head_size, const DeviceCache& cache, cudaStream_t stream);

// attention.cu

struct AttentionProblem {
  AttentionShape shape;
  AttentionRule rule;
  DeviceRows queries;
  DeviceCache cache;
  DeviceRows out;

  const PlannedRow* rows = nullptr;
  const QueryBlock* blocks = nullptr;
  int block_count = 0;
  const KeyRun* runs = nullptr;
  const int32_t* slots = nullptr;

  // Unless this is 0, each chunk of keys gets blocks of its own. No row may have more chunks than this.
  int splits = 0;
  float* partials = nullptr;  // [row][head][split][head_size + kPartialExtra]
};
constexpr int kPartialExtra = 2;

void attend(const AttentionProblem& problem, cudaStream_t stream);

// distances.cu

// A `DistanceSource`, with its vectors in the type of the queries.
struct DeviceDistances {
  const int32_t* buckets = nullptr;  // at distance 0
  DeviceRows queries;
  DeviceRows keys;
};

// Of the problem's plan it reads only the rows, and of its rule only the scale.
void attend_by_distance(const AttentionProblem& problem, const DeviceDistances& distances,
                        cudaStream_t stream);

// logits.cu

// Each becomes cap × tanh(logit / cap).
void cap_logits(float cap, const DeviceRows& logits, cudaStream_t stream);
// `logits` are fp32, for the tokens from `first_token` on. See `ShardResult` for what is written.
void read_logits(const PlannedRow* rows, const DeviceRows& logits, int first_token, const Token* targets,
                 Softmax* softmaxes, float* target_logits, cudaStream_t stream);

// draw.cu

// Gives each draw a row of `whole`: this shard's logits in their place, and zeros elsewhere. `logits` start
// at the scored row `first_row`.
void spread_logits(const Draw* draws, const DeviceRows& logits, int first_row, int first_token,
                   const DeviceRows& whole, cudaStream_t stream);
// Overwrites the rows.
void draw_tokens(const Draw* draws, const DeviceRows& whole, Token* drawn, cudaStream_t stream);

// probe.cu

// Fills a product's two sides so that every input row is the same, and each output is zero but for the
// rounding of its sum. Any change in the order of that sum then shows, even in 16 bits.
void fill_probe(const Operand& in, const Operand& weights, cudaStream_t stream);
// Sets the flag if any row's bits are not those of `expected`.
void flag_difference(const DeviceRows& rows, const void* expected, int32_t* flag, cudaStream_t stream);

}  // namespace assay::cuda
