#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "engine/api/generate.h"

namespace assay {

// As a suite, a flag or a line of input gives them. Each leaves alone what it does not set.
struct GenerationSettings {
  std::optional<size_t> max_tokens;
  std::optional<size_t> samples;
  std::optional<double> temperature;
  std::optional<size_t> top_k;
  std::optional<double> top_p;

  // `key` is one of `kGenerationKeys`.
  void set(std::string_view key, const Field& value);
  void apply_to(GenerateRequest& request) const;
};

inline constexpr std::array kGenerationKeys = {"max_tokens", "samples", "temperature", "top_k", "top_p"};

struct GenerationSpec {
  GenerationSettings settings;
  std::optional<std::vector<std::string>> stop;
  Field root;  // its filters and metrics are built once a run's samples are known
};

// From any map that has those keys and `stop`.
GenerationSpec read_generation(const Field& root);

// The seed of one request, from the run's and from what names the request.
uint64_t seed_for(uint32_t seed, std::string_view name);

}  // namespace assay
