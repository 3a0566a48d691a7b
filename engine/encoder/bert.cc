// BERT, and the families that differ from it in little but their names.
#include "engine/encoder/body.h"
#include "engine/model/family.h"

namespace assay {
namespace {

constexpr LayerNames kDistilBertLayers = {"transformer.layer", "attention.q_lin",   "attention.k_lin",
                                          "attention.v_lin",   "attention.out_lin", "sa_layer_norm",
                                          "ffn.lin1",          "ffn.lin2",          "output_layer_norm"};

EncoderArchitecture describe_bert(const Field& config) { return {describe_body(config, {})}; }

EncoderWeights locate_bert(const Field& config, const EncoderArchitecture& model, const HeadShape& head,
                           TensorStore& checkpoint) {
  const std::string root = root_of(checkpoint, "bert");
  EncoderWeights weights{
      locate_body(model, root, {}, checkpoint),
      locate_token_type(size_or(config, "type_vocab_size", 2), root, model.body.hidden, checkpoint)};
  locate_head(head, {root + "pooler.dense", squash, "classifier"}, checkpoint, weights);
  return weights;
}

EncoderArchitecture describe_distilbert(const Field& config) {
  Architecture body =
      describe_body(config, {.layers = 6}, {"n_layers", "dim", "hidden_dim", "n_heads", "activation"});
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

template <size_t kUsualVocabulary>
EncoderArchitecture describe_roberta(const Field& config) {
  const auto padding = config.find("pad_token_id");
  EncoderArchitecture model{describe_body(config, {.vocabulary = kUsualVocabulary}),
                            padding ? padding->integer_from(0) : 1};
  if (model.first_position() >= model.body.window)
    throw config.error("there are no positions after the padding token's",
                       "Restore the model's own config.json.");
  model.body.window -= model.first_position();
  return model;
}

EncoderWeights locate_roberta(const Field& config, const EncoderArchitecture& model, const HeadShape& head,
                              TensorStore& checkpoint) {
  const std::string root = root_of(checkpoint, "roberta");
  EncoderWeights weights{
      locate_body(model, root, {}, checkpoint),
      locate_token_type(size_or(config, "type_vocab_size", 2), root, model.body.hidden, checkpoint)};
  locate_head(head, {"classifier.dense", squash, "classifier.out_proj"}, checkpoint, weights);
  return weights;
}

}  // namespace

const EncoderFamily kBert = {"bert", describe_bert, locate_bert};
const EncoderFamily kDistilBert = {"distilbert", describe_distilbert, locate_distilbert};
const EncoderFamily kRoberta = {"roberta", describe_roberta<50265>, locate_roberta};
const EncoderFamily kXlmRoberta = {"xlm-roberta", describe_roberta<30522>, locate_roberta};

}  // namespace assay
