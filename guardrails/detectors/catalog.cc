#include "guardrails/detectors/catalog.h"

#include <algorithm>

#include "guardrails/detectors/cues/detectors.h"
#include "guardrails/detectors/pii/detectors.h"

namespace assay::guard {
namespace {

using Kind = std::pair<const char*, Detector (*)(const Field&, const ModelOpener&)>;
constexpr std::array kKinds = {Kind{"pii", pii_detector},
                               Kind{"secrets", secrets_detector},
                               Kind{"injection", injection_detector},
                               Kind{"refusal", refusal_detector},
                               Kind{"patterns", patterns_detector},
                               Kind{"words", words_detector},
                               Kind{"leak", leak_detector},
                               Kind{"length", length_detector},
                               Kind{"json", json_detector},
                               Kind{"groundedness", groundedness_detector},
                               Kind{"topic", topic_detector},
                               Kind{"classifier", classifier_detector},
                               Kind{"fitted", fitted_detector},
                               Kind{"judge", judge_detector},
                               Kind{"command", command_detector}};

}  // namespace

std::vector<std::string> detector_types() {
  std::vector<std::string> types(kKinds.size());
  std::ranges::transform(kKinds, types.begin(), &Kind::first);
  return types;
}

Detector make_detector(const Field& options, const ModelOpener& models) {
  Detector detector = kKinds[options.at("type").keyword_among(detector_types())].second(options, models);
  if (const auto threshold = options.find("threshold")) detector.threshold = threshold->number_between(0, 1);
  return detector;
}

void allow_options(const Field& options, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"type", "threshold"});
  options.allow_only(keys);
}

std::filesystem::path path_beside(const Field& path) {
  return std::filesystem::path(path.place().file).parent_path() / path.text();
}

Field model_or(const Field& options, const char* usual) {
  return options.find("model").value_or(field_at(options.place(), usual));
}

Value to_value(const EncoderIdentity& identity) {
  return Value::Map(identity.digests.begin(), identity.digests.end());
}

}  // namespace assay::guard
