#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "engine/backend/tensor.h"

namespace assay {

enum class NormKind { rms, layer };

enum class Activation { silu, gelu_tanh, gelu_erf };

enum class LayerType {
  full,
  sliding,  // it sees only the latest keys
};

// Rotary positions: element i of a head turns with element i + width/2, by position × frequencies[i].
struct Rope {
  std::vector<float> frequencies;
  float magnitude = 1;  // multiplies both cosine and sine

  // LongRoPE gives a sequence of more than `long_after` tokens other frequencies, from its first token on.
  std::vector<float> long_frequencies;
  size_t long_after = std::numeric_limits<size_t>::max();

  // Any elements of a head after this many stay as they are.
  size_t width() const { return 2 * frequencies.size(); }
  // Fills `turn` with the cosines, then the sines.
  void turn_at(size_t position, bool is_long, std::span<float> turn) const;

  bool operator==(const Rope& other) const = default;
};

struct AttentionShape {
  size_t heads = 0;
  size_t kv_heads = 0;
  size_t head_size = 0;
  // Head h reads KV head (h + skipped) / group. A shard may begin and end in the middle of a group.
  size_t group = kv_heads == 0 ? 0 : heads / kv_heads;
  size_t skipped = 0;

  size_t query_width() const { return heads * head_size; }
  size_t key_width() const { return kv_heads * head_size; }
  size_t first_reader(size_t kv_head) const {
    return std::clamp(kv_head * group, skipped, skipped + heads) - skipped;
  }
};

// How one layer turns the product of a query and a key into a score.
struct AttentionRule {
  float scale = 1;
  float cap = 0;             // unless 0, a score s becomes cap × tanh(s / cap)
  int32_t window = 1 << 24;  // keys this many positions away, or more, are hidden
};

// A model family is this description; the forward pass is the same for all. So is one shard of a model.
struct Architecture {
  size_t layers = 0;
  size_t hidden = 0;
  size_t mlp = 0;
  size_t vocabulary = 0;
  size_t first_token = 0;   // of a shard's part of the vocabulary
  size_t tokens_after = 0;  // that part
  size_t window = 0;

  AttentionShape attention;
  bool causal = true;  // if not, a query also sees the later keys of its own span
  AttentionRule scores;
  bool scale_by_depth = false;  // layer i also divides its scores by i + 1
  std::optional<Rope> rope;     // without it, positions are learned
  bool head_norms = false;      // each head of the queries and keys is normed before it is rotated
  size_t distance_buckets = 0;  // unless 0, each layer has a `DistanceSource` with this many

  std::vector<LayerType> layer_types;  // empty if all are full
  int32_t sliding_window = 0;
  std::optional<Rope> sliding_rope;  // if it is not `rope`; both have one `long_after`

  NormKind norm = NormKind::rms;
  float norm_epsilon = 0;
  float norm_offset = 0;   // is added to each scale of every norm
  bool post_norm = false;  // a block's update is added to its normed input, and not to what was normed
  Activation activation = Activation::silu;
  bool gated = false;  // the MLP's first product is [gate, up], and it passes on activation(gate) × up

  float embedding_scale = 1;
  float logit_cap = 0;  // as `AttentionRule::cap`

  size_t whole_vocabulary() const { return first_token + vocabulary + tokens_after; }

  LayerType type_of(size_t layer) const { return layer_types.empty() ? LayerType::full : layer_types[layer]; }
  AttentionRule rule_of(size_t layer) const;

  // Each of them once, and which of those a type of layer takes.
  std::vector<Rope> ropes() const;
  size_t rope_index(LayerType type) const { return type == LayerType::sliding && sliding_rope ? 1 : 0; }

  // With the offset, and followed by zeros up to `length`.
  std::vector<float> scales_of(const NormSource& source, size_t length) const;
  // transformers rounds the factor itself, which in 16 bits moves every embedding.
  float embedding_scale_in(Element precision) const;

  // In elements.
  size_t activations_per_token() const {
    return 3 * (hidden + mlp) + 2 * (attention.query_width() + attention.key_width());
  }
  size_t cached_per_token() const { return layers * 2 * attention.key_width(); }
  size_t distance_weights() const { return layers * 2 * distance_buckets * attention.query_width(); }
};

}  // namespace assay
