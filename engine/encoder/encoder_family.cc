#include "engine/encoder/encoder_family.h"

#include <array>

#include "base/text.h"
#include "engine/model/family.h"

namespace assay {

const EncoderFamily& encoder_family_of(const Field& config) {
  const std::array families = {&kBert, &kDistilBert, &kRoberta, &kXlmRoberta, &kDeberta};
  std::vector<std::string> types(families.size());
  for (size_t i = 0; i < families.size(); ++i) types[i] = families[i]->model_type;
  const EncoderFamily& family = *families[config.at("model_type").one_of(types)];

  if (config.boolean_or("is_decoder", false))
    throw config.at("is_decoder").error("this model is a decoder", "Use one that reads in both directions.");
  if (const auto positions = config.find("position_embedding_type")) positions->one_of({"absolute"});
  expect_unquantized(config);
  return family;
}

EncoderHead head_of(const Field& config) {
  const auto classes = config.find("architectures");
  if (!classes || classes->items().empty()) return EncoderHead::none;
  const Field entry = classes->items().front();
  const std::string name = entry.text();
  if (name.ends_with("ForSequenceClassification")) return EncoderHead::sequence;
  if (name.ends_with("ForTokenClassification")) return EncoderHead::token;
  // These heads serve other tasks, and the body under them still embeds.
  for (const char* ending : {"Model", "ForMaskedLM", "ForPreTraining", "ForQuestionAnswering",
                             "ForMultipleChoice", "ForNextSentencePrediction"}) {
    if (name.ends_with(ending)) return EncoderHead::none;
  }
  throw entry.error(
      "the architecture " + excerpt(name) + " is not supported",
      "Use one such as BertModel, BertForSequenceClassification or BertForTokenClassification.");
}

}  // namespace assay
