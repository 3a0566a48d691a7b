// Detectors that ask an encoder.
#include <algorithm>

#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/linear.h"

namespace assay::guard {
namespace {

// With the usual encoder, sentences on unrelated matters stay under this.
constexpr double kUsualSimilarity = 0.3;

struct Example {
  std::string topic;
  std::vector<float> embedding;
};

// A list of examples, or lists under their topics' names.
std::vector<Example> embed_examples(const std::optional<Field>& topics, Encoder& encoder) {
  std::vector<Example> examples;
  std::vector<std::string> texts;
  if (!topics) return examples;
  for (const Field& topic : topics->value().is_map() ? topics->members() : std::vector{*topics}) {
    for (const Field& example : topic.one_or_many()) {
      examples.push_back({topics->value().is_map() ? topic.key() : "DENIED_TOPIC"});
      texts.push_back(example.text());
    }
  }
  if (examples.empty())
    throw topics->error(topics->name() + " has no example", "List a few messages for each topic.");
  const std::vector<EncodedText> embedded =
      encoder.embed(std::vector<std::string_view>(texts.begin(), texts.end()));
  for (size_t i = 0; i < examples.size(); ++i) examples[i].embedding = embedded[i].front().values;
  return examples;
}

std::pair<double, std::string> nearest(const std::vector<Example>& examples,
                                       const std::vector<float>& embedding) {
  std::pair<double, std::string> best = {-1, ""};
  for (const Example& example : examples) {
    if (const double cosine = dot(example.embedding, embedding); cosine > best.first)
      best = {cosine, example.topic};
  }
  return best;
}

std::vector<size_t> chosen_labels(const Field& options, const Encoder& encoder) {
  const std::vector<std::string>& known = encoder.labels();
  if (known.size() == 1 && !options.find("labels")) return {0};
  if (!options.find("labels"))
    throw options.error("it does not say which labels are findings",
                        "Add `labels`, from: " + join(known, ", ") + ".");
  std::vector<size_t> labels;
  for (const Field& label : options.at("labels").one_or_many()) labels.push_back(label.keyword_among(known));
  return labels;
}

Detector entity_detector(const Field& options, const std::shared_ptr<Encoder>& encoder) {
  std::vector<std::string> known;
  for (const std::string& label : encoder->labels()) {
    const std::string type = label.size() > 2 && label[1] == '-' ? label.substr(2) : label;
    if (type != "O" && std::ranges::count(known, type) == 0) known.push_back(type);
  }
  std::vector<std::string> wanted = options.find("labels") ? std::vector<std::string>() : known;
  for (const Field& label :
       options.find("labels") ? options.at("labels").one_or_many() : std::vector<Field>())
    wanted.push_back(known[label.keyword_among(known)]);
  const auto find = [=](const Subject& subject) {
    std::vector<Finding> found;
    for (const auto& [text, view] : readings_of(subject)) {
      const auto entities = encoder->find_entities({&text, 1});
      for (const auto& [type, begin, end, score] : entities.front()) {
        if (std::ranges::count(wanted, type) > 0)
          found.push_back(
              {type, view != nullptr ? view->origin_of({begin, end}) : TextSpan{begin, end}, score});
      }
    }
    return found;
  };
  return {.find = find, .identity = to_value(encoder->identity())};
}

}  // namespace

// A score is a half at the border, and moves with the cosine.
Detector topic_detector(const Field& options, const ModelOpener& models) {
  allow_options(options, {"model", "allowed", "denied", "similarity", "others"});
  if (!options.find("allowed") && !options.find("denied"))
    throw options.error("there are no topics", "Give examples of `allowed` ones, `denied` ones, or both.");
  const double least =
      options.find("similarity") ? options.at("similarity").number_between(-1, 1) : kUsualSimilarity;
  const bool denies_others = options.find("others")
                                 ? options.at("others").keyword_among({"allowed", "denied"}) == 1
                                 : options.find("allowed").has_value();
  const std::shared_ptr<Encoder> encoder = models.encoder(model_or(options, kUsualEmbedder));
  const auto find = [=, allowed = embed_examples(options.find("allowed"), *encoder),
                     denied = embed_examples(options.find("denied"), *encoder)](const Subject& subject) {
    std::vector<Finding> found;
    for (const auto& [span, text, embedding] : read_with(subject, *encoder, &Encoder::embed)) {
      const double to_allowed = nearest(allowed, embedding).first;
      const auto [to_denied, topic] = nearest(denied, embedding);
      const double as_denied = to_denied - std::max(to_allowed, least);
      const double as_other = denies_others ? least - to_allowed : -1;
      found.push_back({as_denied >= std::min(as_other, 0.0) ? topic : "OFF_TOPIC", span,
                       std::clamp(0.5 + std::max(as_denied, as_other), 0.0, 1.0)});
    }
    return found;
  };
  return {.find = find, .is_holistic = true, .identity = to_value(encoder->identity())};
}

Detector classifier_detector(const Field& options, const ModelOpener& models) {
  allow_options(options, {"model", "labels"});
  const std::shared_ptr<Encoder> encoder = models.encoder(options.at("model"));
  if (encoder->head() == EncoderHead::token) return entity_detector(options, encoder);
  if (encoder->head() == EncoderHead::none) {
    throw options.at("model").error("this model gives no labels",
                                    "Name a classifier, or train one over this with `assay guard fit`.");
  }
  const auto find = [encoder, labels = chosen_labels(options, *encoder)](const Subject& subject) {
    std::vector<Finding> found;
    for (const auto& [span, text, chances] : read_with(subject, *encoder, &Encoder::classify)) {
      for (const size_t label : labels) found.push_back({encoder->labels()[label], span, chances[label]});
    }
    return found;
  };
  return {.find = find, .is_holistic = true, .identity = to_value(encoder->identity())};
}

Detector fitted_detector(const Field& options, const ModelOpener& models) {
  allow_options(options, {"file", "model"});
  const Field file = read_json_file(path_beside(options.at("file")));
  const LinearClassifier classifier = read_linear_classifier(file);
  const Field name = options.find("model").value_or(file.at("model"));
  const std::shared_ptr<Encoder> encoder = models.encoder(name);
  const ReadWindow blank = read_with(Subject(""), *encoder, &Encoder::embed).front();
  if (weights_digest_of(*encoder) != classifier.weights_digest ||
      features_of(blank).back().index + 1 != classifier.weights.size())
    throw name.error("this is not the encoder that the classifier was fitted on",
                     "Name that one, or fit it again.");
  const auto find = [=](const Subject& subject) {
    std::vector<Finding> found;
    for (const ReadWindow& window : read_with(subject, *encoder, &Encoder::embed))
      found.push_back({"FITTED", window.span, classifier.chance(features_of(window))});
    return found;
  };
  return {
      .find = find, .threshold = classifier.threshold, .is_holistic = true, .identity = to_value(classifier)};
}

}  // namespace assay::guard
