// DeBERTa-v2 and v3, which are BERT with distances in its attention in place of positions in its input.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "engine/encoder/body.h"
#include "engine/model/family.h"

namespace assay {
namespace {

// For the keys at which zero or less means none.
size_t count_or_none(const Field& config, std::string_view key) {
  const auto stated = config.find(key);
  return stated && stated->integer() > 0 ? size_or(config, key, 0) : 0;
}

// The value is a list, or one text with bars between its words.
bool lists(const Field& config, std::string_view key, std::string_view word) {
  const auto stated = config.find(key);
  for (const Field& entry : stated ? stated->one_or_many() : std::vector<Field>()) {
    for (const std::string& part : split(to_lower(entry.text()), '|')) {
      if (strip(part) == word) return true;
    }
  }
  return false;
}

// Near distances have a bucket each, and those from there to `reach` share the rest on a logarithmic scale.
// In floats, since that is what decides where transformers puts the borders.
int32_t log_bucket(int32_t distance, int32_t buckets, int32_t reach) {
  const int32_t near = buckets / 2;
  if (std::abs(distance) <= near) return distance;
  const auto log_ratio = [&](int32_t length) {
    return std::log(static_cast<float>(length) / static_cast<float>(near));
  };
  const float steps =
      std::ceil(log_ratio(std::abs(distance)) / log_ratio(reach - 1) * static_cast<float>(near - 1));
  return (near + static_cast<int32_t>(std::min(steps, static_cast<float>(buckets)))) *
         (distance < 0 ? -1 : 1);
}

void describe_distances(const Field& config, EncoderArchitecture& model) {
  const auto window = static_cast<int32_t>(model.body.window);
  const auto stated_reach = static_cast<int32_t>(count_or_none(config, "max_relative_positions"));
  const int32_t reach = stated_reach > 0 ? stated_reach : window;
  const auto log_buckets = static_cast<int32_t>(count_or_none(config, "position_buckets"));
  if (log_buckets == 1 || (log_buckets > 0 && log_buckets / 2 >= reach - 1 && log_buckets / 2 < window - 1)) {
    throw config.at("position_buckets")
        .error(fmt::format("{} buckets cannot be spread over {} positions", log_buckets, reach),
               "Restore the model's own config.json.");
  }
  const int32_t each_way = log_buckets > 0 ? log_buckets : reach;
  model.body.distance_buckets = size_t{2} * each_way;
  model.buckets.reserve(2 * model.body.window);
  for (int32_t distance = 1 - window; distance < window; ++distance) {
    const int32_t bucket = log_buckets > 0 ? log_bucket(distance, log_buckets, reach) : distance;
    model.buckets.push_back(std::clamp(each_way + bucket, 0, 2 * each_way - 1));
  }
}

void refuse_other_forms(const Field& config, const Architecture& body) {
  const auto refuse_unless = [&](const char* key, bool is_usual) {
    if (is_usual) return;
    throw config.at(key).error(fmt::format("a {} of {} is not supported", key, config.at(key).integer()),
                               "Use a DeBERTa-v3 model.");
  };
  refuse_unless("conv_kernel_size", count_or_none(config, "conv_kernel_size") == 0);
  for (const auto& [key, usual] : {std::pair("embedding_size", body.hidden),
                                   {"pooler_hidden_size", body.hidden},
                                   {"attention_head_size", body.attention.head_size}})
    refuse_unless(key, size_or(config, key, usual) == usual);
}

EncoderArchitecture describe(const Field& config) {
  EncoderArchitecture model{describe_body(
      config,
      {.layers = 24, .hidden = 1536, .mlp = 6144, .heads = 24, .vocabulary = 128100, .norm_epsilon = 1e-7})};
  refuse_other_forms(config, model.body);
  model.embeds_positions = config.boolean_or("position_biased_input", true);
  size_t terms = 1;
  for (const char* term : {"c2p", "p2c"}) terms += lists(config, "pos_att_type", term) ? 1 : 0;
  model.body.scores.scale = 1 / std::sqrt(static_cast<float>(terms * model.body.attention.head_size));
  if (terms > 1 && config.boolean_or("relative_attention", false)) describe_distances(config, model);
  return model;
}

DistanceWeights locate_distances(const Field& config, const Architecture& body, const std::string& root,
                                 TensorStore& checkpoint) {
  DistanceWeights weights{
      checkpoint.tensor(root + "encoder.rel_embeddings.weight", {body.distance_buckets, body.hidden})};
  if (lists(config, "norm_rel_ebd", "layer_norm"))
    weights.norm = locate_norm(root + "encoder.LayerNorm", body.hidden, checkpoint);
  const char* const own = config.boolean_or("share_att_key", false) ? "" : "pos_";
  weights.layers.resize(body.layers);
  for (size_t index = 0; index < body.layers; ++index) {
    const auto projection = [&](const char* side) {
      const std::string module =
          fmt::format("{}encoder.layer.{}.attention.self.{}{}_proj", root, index, own, side);
      return checkpoint.stack({{module, body.hidden}}, body.hidden, true);
    };
    if (lists(config, "pos_att_type", "p2c")) weights.layers[index].query = projection("query");
    if (lists(config, "pos_att_type", "c2p")) weights.layers[index].key = projection("key");
  }
  return weights;
}

EncoderWeights locate(const Field& config, const EncoderArchitecture& model, const HeadShape& head,
                      TensorStore& checkpoint) {
  const std::string root = root_of(checkpoint, "deberta");
  EncoderWeights weights{locate_body(model, root,
                                     {.query = "attention.self.query_proj",
                                      .key = "attention.self.key_proj",
                                      .value = "attention.self.value_proj"},
                                     checkpoint)};
  if (const size_t types = count_or_none(config, "type_vocab_size"))
    weights.token_type = locate_token_type(types, root, model.body.hidden, checkpoint);
  if (model.body.distance_buckets > 0)
    weights.distances = locate_distances(config, model.body, root, checkpoint);

  const auto named = config.find("pooler_hidden_act");
  const auto activation =
      std::array{gelu, squash, rectify}[named ? named->one_of({"gelu", "tanh", "relu"}) : 0];
  locate_head(head, {"pooler.dense", activation, "classifier"}, checkpoint, weights);
  return weights;
}

}  // namespace

const EncoderFamily kDeberta = {"deberta-v2", describe, locate};

}  // namespace assay
