#include "suites/generation/settings.h"

#include "base/digest.h"

namespace assay {

void GenerationSettings::set(std::string_view key, const Field& value) {
  if (key == "max_tokens") max_tokens = value.count_between(1, INT32_MAX);
  if (key == "samples") samples = value.count_between(1, 10'000);
  if (key == "temperature") temperature = value.number_between(0, 100);
  if (key == "top_k") top_k = value.count_between(0, INT32_MAX);
  if (key == "top_p") top_p = value.number_between(1e-6, 1);
}

void GenerationSettings::apply_to(GenerateRequest& request) const {
  // Below this, dividing by it could overflow, and the likeliest token is drawn anyway.
  constexpr double kColdest = 1e-6;
  if (max_tokens) request.max_tokens = *max_tokens;
  if (samples) request.samples = *samples;
  if (temperature) request.sampling.temperature = *temperature < kColdest ? 0 : *temperature;
  if (top_k) request.sampling.top_k = static_cast<int32_t>(*top_k);
  if (top_p) request.sampling.top_p = *top_p;
}

GenerationSpec read_generation(const Field& root) {
  GenerationSpec spec{.root = root};
  for (const char* key : kGenerationKeys) {
    if (const auto value = root.find(key)) spec.settings.set(key, *value);
  }
  const auto stop = root.find("stop");
  if (!stop) return spec;
  spec.stop.emplace();
  for (const Field& text : stop->one_or_many()) {
    if (text.text().empty()) throw text.error("a stop string is empty", "Remove it.");
    spec.stop->push_back(text.text());
  }
  return spec;
}

uint64_t seed_for(uint32_t seed, std::string_view name) {
  return std::stoull(sha256(std::to_string(seed) + " " + std::string(name)).substr(0, 16), nullptr, 16);
}

}  // namespace assay
