#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace assay {

enum class NormKind { rms, layer };

enum class Activation { silu, gelu_tanh };

// Rotary positions: element i of a head turns with element i + head_size/2, by position × frequencies[i].
struct Rope {
  std::vector<float> frequencies;
  float magnitude = 1;  // multiplies both cosine and sine

  // LongRoPE gives a sequence of more than `long_after` tokens other frequencies, from its first token on.
  std::vector<float> long_frequencies;
  size_t long_after = std::numeric_limits<size_t>::max();

  // Fills `turn` with the cosines, then the sines.
  void turn_at(size_t position, bool is_long, std::span<float> turn) const;
};

struct AttentionShape {
  size_t heads = 0;
  size_t kv_heads = 0;  // divides `heads`
  size_t head_size = 0;

  size_t query_width() const { return heads * head_size; }
  size_t key_width() const { return kv_heads * head_size; }
};

// A model family is this description; the forward pass is the same for all.
struct Architecture {
  size_t layers = 0;
  size_t hidden = 0;
  size_t mlp = 0;
  size_t vocabulary = 0;
  size_t window = 0;

  AttentionShape attention;
  float score_scale = 1;
  bool scale_by_depth = false;  // layer i also divides its scores by i + 1
  std::optional<Rope> rope;     // without it, positions are learned

  NormKind norm = NormKind::rms;
  float norm_epsilon = 0;
  Activation activation = Activation::silu;
  bool gated = false;  // the MLP's first product is [gate, up], and it passes on activation(gate) × up
};

}  // namespace assay
