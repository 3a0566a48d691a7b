// BERT, and the two families that differ from it in little but their names.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/encoder/encoder_family.h"
#include "engine/model/family.h"

namespace assay {
namespace {

struct ConfigKeys {
  const char* layers;
  size_t usual_layers;
  const char* hidden;
  const char* mlp;
  const char* heads;
  const char* activation;
};

constexpr ConfigKeys kBertKeys = {"num_hidden_layers",   12,          "hidden_size", "intermediate_size",
                                  "num_attention_heads", "hidden_act"};
constexpr ConfigKeys kDistilBertKeys = {"n_layers", 6, "dim", "hidden_dim", "n_heads", "activation"};

struct LayerNames {
  const char* list;
  const char* query;
  const char* key;
  const char* value;
  const char* attention_out;
  const char* after_attention;
  const char* mlp_in;
  const char* mlp_out;
  const char* after_mlp;
};

constexpr LayerNames kBertLayers = {
    "encoder.layer",        "attention.self.query",   "attention.self.key",
    "attention.self.value", "attention.output.dense", "attention.output.LayerNorm",
    "intermediate.dense",   "output.dense",           "output.LayerNorm"};
constexpr LayerNames kDistilBertLayers = {"transformer.layer", "attention.q_lin",   "attention.k_lin",
                                          "attention.v_lin",   "attention.out_lin", "sa_layer_norm",
                                          "ffn.lin1",          "ffn.lin2",          "output_layer_norm"};

float squash(float x) { return std::tanh(x); }
float rectify(float x) { return std::max(x, 0.0F); }

Architecture describe_body(const Field& config, const ConfigKeys& keys, size_t usual_vocabulary) {
  Architecture model;
  model.layers = size_or(config, keys.layers, keys.usual_layers, kMostLayers);
  model.hidden = size_or(config, keys.hidden, 768);
  model.mlp = size_or(config, keys.mlp, 3072);
  model.vocabulary = size_or(config, "vocab_size", usual_vocabulary);
  model.window = size_or(config, "max_position_embeddings", 512);
  model.attention = equal_heads(config, model.hidden, size_or(config, keys.heads, 12));
  model.causal = false;
  model.scores.scale = 1 / std::sqrt(static_cast<float>(model.attention.head_size));
  model.norm = NormKind::layer;
  model.norm_epsilon = static_cast<float>(config.number_or("layer_norm_eps", 1e-12));
  model.post_norm = true;
  model.activation = activation_or(config, keys.activation, Activation::gelu_erf);
  return model;
}

// A checkpoint with a head keeps its body under the family's name, and a bare one does not.
std::string root_of(const TensorStore& checkpoint, const std::string& family) {
  return checkpoint.has("embeddings.word_embeddings.weight") ? "" : family + ".";
}

WeightSources locate_body(const EncoderArchitecture& architecture, const std::string& root,
                          const LayerNames& names, TensorStore& checkpoint) {
  const Architecture& model = architecture.body;
  const size_t hidden = model.hidden;
  const auto norm = [&](const std::string& module) {
    const bool is_old = checkpoint.has(module + ".gamma");
    return NormSource{checkpoint.tensor(module + (is_old ? ".gamma" : ".weight"), {hidden}),
                      checkpoint.tensor(module + (is_old ? ".beta" : ".bias"), {hidden})};
  };

  WeightSources weights;
  weights.embedding =
      checkpoint.stack({{root + "embeddings.word_embeddings", model.vocabulary}}, hidden, false);
  weights.positions = checkpoint.stack(
      {{root + "embeddings.position_embeddings", architecture.first_position() + model.window}}, hidden,
      false);
  NormSource last_norm = norm(root + "embeddings.LayerNorm");
  for (size_t index = 0; index < model.layers; ++index) {
    const std::string layer = fmt::format("{}{}.{}.", root, names.list, index);
    weights.layers.push_back({
        .attention_norm = last_norm,
        .query = checkpoint.stack({{layer + names.query, hidden}}, hidden, true),
        .key_value =
            checkpoint.stack({{layer + names.key, hidden}, {layer + names.value, hidden}}, hidden, true),
        .attention_out = checkpoint.stack({{layer + names.attention_out, hidden}}, hidden, true),
        .mlp_norm = norm(layer + names.after_attention),
        .mlp_in = checkpoint.stack({{layer + names.mlp_in, model.mlp}}, hidden, true),
        .mlp_out = checkpoint.stack({{layer + names.mlp_out, hidden}}, model.mlp, true),
    });
    last_norm = norm(layer + names.after_mlp);
  }
  weights.final_norm = last_norm;
  return weights;
}

// A single text is all of the first type.
TensorView locate_token_type(const Field& config, const std::string& root, size_t hidden,
                             TensorStore& checkpoint) {
  const size_t types = size_or(config, "type_vocab_size", 2);
  return checkpoint.tensor(root + "embeddings.token_type_embeddings.weight", {types, hidden})
      .slice_rows(0, 1);
}

struct SequenceHeadNames {
  std::string dense;
  float (*activation)(float);
  std::string classifier;
};

void locate_head(const HeadShape& head, const SequenceHeadNames& names, TensorStore& checkpoint,
                 EncoderWeights& weights) {
  if (head.kind == EncoderHead::none) return;
  const size_t hidden = weights.body.embedding.inputs();
  const bool is_pooled = head.kind == EncoderHead::sequence;
  weights.body.head =
      checkpoint.stack({{is_pooled ? names.classifier : "classifier", head.labels}}, hidden, true);
  if (is_pooled) weights.pooler = {checkpoint.stack({{names.dense, hidden}}, hidden, true), names.activation};
}

EncoderArchitecture describe_bert(const Field& config) { return {describe_body(config, kBertKeys, 30522)}; }

EncoderWeights locate_bert(const Field& config, const EncoderArchitecture& model, const HeadShape& head,
                           TensorStore& checkpoint) {
  const std::string root = root_of(checkpoint, "bert");
  EncoderWeights weights{locate_body(model, root, kBertLayers, checkpoint),
                         locate_token_type(config, root, model.body.hidden, checkpoint)};
  locate_head(head, {root + "pooler.dense", squash, "classifier"}, checkpoint, weights);
  return weights;
}

EncoderArchitecture describe_distilbert(const Field& config) {
  Architecture body = describe_body(config, kDistilBertKeys, 30522);
  body.norm_epsilon = 1e-12F;  // whatever the config says
  return {body};
}

EncoderWeights locate_distilbert(const Field& /*config*/, const EncoderArchitecture& model,
                                 const HeadShape& head, TensorStore& checkpoint) {
  EncoderWeights weights{
      locate_body(model, root_of(checkpoint, "distilbert"), kDistilBertLayers, checkpoint)};
  locate_head(head, {"pre_classifier", rectify, "classifier"}, checkpoint, weights);
  return weights;
}

EncoderArchitecture describe_roberta(const Field& config) {
  const auto padding = config.find("pad_token_id");
  EncoderArchitecture model{describe_body(config, kBertKeys, 50265), padding ? padding->integer_from(0) : 1};
  if (model.first_position() >= model.body.window)
    throw config.error("there are no positions after the padding token's",
                       "Restore the model's own config.json.");
  model.body.window -= model.first_position();
  return model;
}

EncoderWeights locate_roberta(const Field& config, const EncoderArchitecture& model, const HeadShape& head,
                              TensorStore& checkpoint) {
  const std::string root = root_of(checkpoint, "roberta");
  EncoderWeights weights{locate_body(model, root, kBertLayers, checkpoint),
                         locate_token_type(config, root, model.body.hidden, checkpoint)};
  locate_head(head, {"classifier.dense", squash, "classifier.out_proj"}, checkpoint, weights);
  return weights;
}

}  // namespace

const EncoderFamily kBert = {"bert", describe_bert, locate_bert};
const EncoderFamily kDistilBert = {"distilbert", describe_distilbert, locate_distilbert};
const EncoderFamily kRoberta = {"roberta", describe_roberta, locate_roberta};

}  // namespace assay
