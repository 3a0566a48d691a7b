#include "guardrails/detectors/linear.h"

#include <cmath>
#include <set>

#include "base/arithmetic.h"
#include "base/digest.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// The hashing of words is a part of the format.
constexpr int kClassifierFormat = 1;
constexpr uint32_t kBagSize = 4096;

}  // namespace

Features features_of(const ReadWindow& embedded) {
  std::set<uint32_t> bag;
  for (const Word& word : words_of(embedded.text)) bag.insert(subkey(word.key, 0) % kBagSize);
  Features features;
  for (const uint32_t index : bag) features.push_back({index, 1 / std::sqrt(static_cast<float>(bag.size()))});
  for (uint32_t index = kBagSize; const float value : embedded.values) features.push_back({index++, value});
  return features;
}

double LinearClassifier::chance(const Features& features) const {
  double margin = bias;
  for (const auto [index, value] : features) margin += double{weights[index]} * value;
  return 1 / (1 + std::exp(-margin));
}

Value::Map to_value(const LinearClassifier& classifier) {
  return {{"format", kClassifierFormat},
          {"model", classifier.model},
          {"weights_digest", classifier.weights_digest},
          {"threshold", classifier.threshold},
          {"bias", classifier.bias},
          {"weights", Value::List(classifier.weights.begin(), classifier.weights.end())}};
}

LinearClassifier read_linear_classifier(const Field& file) {
  if (file.at("format").integer() > kClassifierFormat)
    throw file.at("format").error("a later version of assay wrote this", "Upgrade assay.");
  LinearClassifier classifier{file.at("model").text(),
                              file.at("weights_digest").text(),
                              {},
                              file.at("bias").number(),
                              file.at("threshold").number()};
  for (const Field& weight : file.at("weights").items())
    classifier.weights.push_back(static_cast<float>(weight.number()));
  return classifier;
}

std::string weights_digest_of(const Encoder& encoder) {
  std::string digests;
  for (const auto& [name, digest] : encoder.identity().digests)
    digests += name.ends_with(".safetensors") ? digest : "";
  return sha256(digests);
}

}  // namespace assay::guard
