#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.h"
#include "engine/backend/architecture.h"
#include "engine/backend/step.h"
#include "engine/cpu/packed_codes.h"
#include "engine/cpu/packed_matrix.h"
#include "engine/cpu/rows.h"

namespace assay::cpu {

struct NormWeights {
  NormKind kind = NormKind::rms;
  float epsilon = 0;
  std::vector<float> scale;  // both padded as rows are
  std::vector<float> bias;
};

// One layer of the KV cache: keys and values, each as [kv head][slot][entry]. An entry is a head's floats or,
// if there is a code, their scale and then their codes.
struct KvLayer {
  float* keys = nullptr;
  float* values = nullptr;
  size_t slots = 0;
  size_t head_size = 0;
  std::optional<Code> code;
  size_t entry_size = code ? 1 + divide_up(head_size, sizeof(float)) : head_size;  // in floats

  float* key(size_t head, Slot slot) const { return keys + (head * slots + slot) * entry_size; }
  float* value(size_t head, Slot slot) const { return values + (head * slots + slot) * entry_size; }
  static uint8_t* codes_of(float* entry) { return reinterpret_cast<uint8_t*>(entry + 1); }
};

// What each bucket of distance adds to the product of a query and a key, for one head.
struct DistanceTerms {
  const int32_t* buckets = nullptr;  // by the query's position less the key's, which may be negative
  Rows of_queries;                   // [row][bucket]
  Rows of_keys;                      // [slot][bucket]
};

struct AttentionProblem {
  AttentionShape shape;
  AttentionRule rule;
  Rows queries;
  std::span<const StepRow> rows;  // one per row of `queries`
  std::span<const Span> spans;
  std::span<const Slot> key_slots;
  KvLayer cache;
  bool causal = true;
  const DistanceTerms* distances = nullptr;
};

// The kernels of one instruction set. Those that take a pool share out a whole batch; the others work on one
// padded row. `slow_twins.h` says what each computes, in the plainest code.
struct Kernels {
  std::string_view instruction_set;
  size_t panel_width;

  void (*multiply)(const Rows& in, const PackedMatrix& matrix, const Rows& out, ThreadPool& pool);
  void (*multiply_codes)(const Rows& in, const PackedCodes& matrix, const Rows& out, ThreadPool& pool);
  void (*attend)(const AttentionProblem& problem, const Rows& out, ThreadPool& pool);

  void (*add)(const float* update, float* row, size_t width);
  void (*normalize)(const float* row, const NormWeights& norm, float* out, size_t width);
  void (*activate)(Activation activation, const float* gate, const float* up, float* out, size_t width);
  void (*rotate)(std::span<const float> turn, float* head);
  void (*cap)(float cap, float* row, size_t width);  // cap × tanh(x / cap)
  Softmax (*softmax)(const float* logits, size_t width);

  void (*round)(Element element, float* row, size_t width);  // to bf16 or fp16
  void (*stage)(const Staging& staging, std::span<const float> row, std::span<float> staged);
  float (*encode)(Code code, const float* row, size_t width, uint8_t* codes);  // in 8 bits; returns the scale
  // Gives what the codes stand for.
  void (*code_inputs)(const InputCoding& coding, const float* row, size_t width, float* out);
};

// Those that this processor can run, best first.
std::vector<Kernels> available_kernels();

// By instruction set; "auto" takes the best.
Kernels choose_kernels(const std::string& name);

}  // namespace assay::cpu
