#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay::lm_eval {

// One task of one results file.
struct Task {
  std::string name;
  Field results;  // the whole file
  std::filesystem::path samples;

  // What assay calls it.
  std::string suite;
  std::string subset;
  std::string
      choice_set;  // if its items are also another task's, with other choices; it names the metric too

  Field config() const { return results.at("configs").at(name); }
  Field reported() const { return results.at("results").at(name); }
};

// The folder's own, or if it has none, those of the folders within it.
std::vector<std::filesystem::path> results_files(const std::filesystem::path& folder);

// The latest of each, in order of name. Refuses several models, and a task with no samples.
std::vector<Task> latest_tasks(const std::filesystem::path& folder);

std::string model_of(const Field& results);

}  // namespace assay::lm_eval
