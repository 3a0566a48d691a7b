#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/field.h"
#include "engine/api/language_model.h"

// The models of tiny_models.json, which make_tiny_models.py writes.
namespace assay::testing {

std::vector<std::string> tiny_model_names();

// A model's files, to change at will before they are written.
struct TinyModel {
  explicit TinyModel(const std::string& name = "llama");

  Value::Map config;
  std::map<std::string, std::vector<size_t>> shapes;  // by tensor
  std::string type = "F32";
  size_t shards = 1;

  std::map<std::string, std::string> files() const;
  // Returns the folder, as --model takes it.
  std::string write(const std::filesystem::path& folder) const;
};

// Joins, a context beyond the window and long documents, and lm-eval's log-likelihoods for them.
std::vector<ScoreRequest> tiny_requests();
std::vector<std::vector<double>> peer_loglikelihoods(const std::string& name);

// Waits for all the results, and puts them in the order of the requests.
std::vector<ScoreResult> score_all(LanguageModel& model, const std::vector<ScoreRequest>& requests);

}  // namespace assay::testing
