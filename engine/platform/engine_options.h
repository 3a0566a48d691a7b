#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/backend/tensor.h"
#include "engine/quantize/recipe.h"

namespace assay {

struct Team;

enum class DeviceKind { automatic, cpu, cuda };
enum class CollectivesKind { automatic, nccl, local };

struct EngineOptions {
  // These change results.
  DeviceKind device = DeviceKind::automatic;
  std::optional<Element> precision;  // of all that is not quantized: fp32 on a CPU and bf16 on a GPU
  size_t tensor_parallel = 1;
  std::string instruction_set = "auto";
  std::optional<size_t> max_length;  // a window shorter than the model's
  bool random_weights = false;       // for measuring speed: the model can then decode, but not score

  // These change only speed and memory.
  std::vector<int> gpus;  // a run of `tensor_parallel` for each replica; by default one run, from 0
  CollectivesKind collectives = CollectivesKind::automatic;
  size_t rank_timeout_seconds = 120;
  std::optional<size_t> threads;
  std::optional<size_t> batch_tokens;
  std::optional<size_t> cache_tokens;
  bool keeps_shared_prefixes = false;  // from one submission to the next, as far as the cache holds them

  // These change results too.
  Recipe quantization;
  std::optional<Code> kv_cache;
  std::string adapter;  // a LoRA adapter's folder or id

  // These change only the speed of decoding.
  static constexpr const char* kPromptLookup = "lookup";
  std::string speculate;  // that, a draft model, or empty
  size_t draft_tokens = 8;

  // If set, this program has one of the `tensor_parallel` ranks, on its one GPU.
  std::shared_ptr<const Team> team;

  bool has_draft_model() const { return !speculate.empty() && speculate != kPromptLookup; }
};

}  // namespace assay
