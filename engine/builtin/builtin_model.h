#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace assay {

class LanguageModel;

struct EngineOptions {
  // These change results.
  std::string instruction_set = "auto";
  std::optional<size_t> max_length;  // a window shorter than the model's

  // These change only speed and memory.
  std::optional<size_t> threads;
  size_t batch_tokens = 384;
  std::optional<size_t> cache_tokens;
};

// `model` is a folder or a Hugging Face id. Its files are fetched and checked now; its weights are read when
// the first request comes.
std::unique_ptr<LanguageModel> open_builtin_model(const std::string& model, const EngineOptions& options);

}  // namespace assay
