#pragma once

#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/field.h"
#include "engine/api/language_model.h"
#include "engine/builtin/builtin_model.h"

// The models of tiny_models.json, which make_tiny_models.py writes.
namespace assay::testing {

using Loglikelihoods = std::vector<std::vector<double>>;

// Without a kind, the language models that differ in what they compute. A "spelling" differs from one of
// those in how its config is read, and an "encoder" is for `encodes_as_transformers_does`.
std::vector<std::string> tiny_model_names(const std::string& kind = "");
// What the file records of one of them.
Field tiny_model_entry(const std::string& name);

// A model's files, to change at will before they are written.
struct TinyModel {
  explicit TinyModel(const std::string& name = "llama");

  Value::Map config;
  Value::Map tokenizer;
  std::map<std::string, std::vector<size_t>> shapes;  // by tensor
  std::string type = "F32";
  size_t shards = 1;
  // A tensor whose name starts with the first is saved with the second in its place, and keeps its weights.
  std::pair<std::string, std::string> renamed;

  std::map<std::string, std::string> files() const;
  // Returns the folder, as --model takes it.
  std::string write(const std::filesystem::path& folder) const;
  // Of `tiny_requests`.
  Loglikelihoods loglikelihoods(const EngineOptions& options) const;
};

// Joins, a context beyond the window and long documents, and lm-eval's log-likelihoods for them.
std::vector<ScoreRequest> tiny_requests();
Loglikelihoods peer_loglikelihoods(const std::string& name);

// Prompts, and what lm-eval generates after each on the model `llama`, or on that of a family.
std::vector<GenerateRequest> tiny_prompts();
std::vector<std::string> peer_generations(const std::string& name = "llama");

// A model of each family that is described as a change to Llama.
inline constexpr std::array kTinyFamilies = {"mistral", "qwen2", "qwen3", "gemma2", "gemma3_text", "phi3"};

// Within `absolute` plus `relative` of the expected value's size. The default allows for fp32's rounding
// alone.
::testing::AssertionResult agree(const Loglikelihoods& got, const Loglikelihoods& expected,
                                 double absolute = 3e-5, double relative = 1e-6);

// Waits for all the results, and puts them in the order of the requests.
std::vector<ScoreResult> score_all(LanguageModel& model, const std::vector<ScoreRequest>& requests);
std::vector<std::vector<Reply>> generate_all(LanguageModel& model,
                                             const std::vector<GenerateRequest>& requests);
// The text of each one's first reply.
std::vector<std::string> generate_texts(LanguageModel& model, const std::vector<GenerateRequest>& requests);
std::vector<std::vector<Token>> decode_all(LanguageModel& model, const std::vector<DecodeRequest>& requests);

}  // namespace assay::testing
