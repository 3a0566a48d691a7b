// What the encoder families share. Every default here is BERT's.
#pragma once

#include <string>

#include "engine/encoder/encoder_family.h"

namespace assay {

// What a family's absent keys stand for.
struct BodyDefaults {
  size_t layers = 12;
  size_t hidden = 768;
  size_t mlp = 3072;
  size_t heads = 12;
  size_t vocabulary = 30522;
  double norm_epsilon = 1e-12;
};

struct BodyKeys {
  const char* layers = "num_hidden_layers";
  const char* hidden = "hidden_size";
  const char* mlp = "intermediate_size";
  const char* heads = "num_attention_heads";
  const char* activation = "hidden_act";
};

Architecture describe_body(const Field& config, const BodyDefaults& usual, const BodyKeys& keys = {});

struct LayerNames {
  const char* list = "encoder.layer";
  const char* query = "attention.self.query";
  const char* key = "attention.self.key";
  const char* value = "attention.self.value";
  const char* attention_out = "attention.output.dense";
  const char* after_attention = "attention.output.LayerNorm";
  const char* mlp_in = "intermediate.dense";
  const char* mlp_out = "output.dense";
  const char* after_mlp = "output.LayerNorm";
};

// A checkpoint with a head keeps its body under the family's name, and a bare one does not.
std::string root_of(const TensorStore& checkpoint, const std::string& family);
NormSource locate_norm(const std::string& module, size_t hidden, TensorStore& checkpoint);
WeightSources locate_body(const EncoderArchitecture& architecture, const std::string& root,
                          const LayerNames& names, TensorStore& checkpoint);
// A single text is all of the first type.
TensorView locate_token_type(size_t types, const std::string& root, size_t hidden, TensorStore& checkpoint);

// Poolers' activations.
float squash(float x);
float rectify(float x);
float gelu(float x);

struct SequenceHeadNames {
  std::string dense;
  float (*activation)(float);
  std::string classifier;
};

void locate_head(const HeadShape& head, const SequenceHeadNames& names, TensorStore& checkpoint,
                 EncoderWeights& weights);

}  // namespace assay
