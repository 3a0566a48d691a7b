#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suites/definition/definition.h"
#include "suites/generation/grading.h"
#include "suites/items/item.h"

namespace assay {

struct SuiteOptions {
  std::optional<std::filesystem::path> data;
  std::optional<size_t> shots;
  std::optional<size_t> limit;  // per subset
  uint32_t seed = 1234;         // lm-eval's
  std::optional<AnswerFormat> answer_format;
  bool chat = false;
  std::string system;
  bool generated_choices = false;
  GenerationSettings generation;
  std::optional<std::filesystem::path> outputs;  // in place of a model's
  std::optional<std::filesystem::path> against;  // for pairwise judges
  bool has_judge = false;
  bool is_guarded = false;
  bool attacks = false;
  std::vector<std::string> counterfactuals;        // see `open_variations`
  std::vector<std::string> slice_columns;          // whose groups are compared too
  std::map<std::string, std::string> classifiers;  // by scorer: a model, perhaps with :LABEL
};

struct DataFile {
  std::string path;
  std::string sha256;
  size_t rows = 0;
};

// A suite with its data read and checked, and its prompts assembled.
struct Suite {
  std::string name;
  std::string definition_digest;
  std::vector<std::string> subsets;
  size_t shots = 0;
  std::optional<uint32_t> shot_seed;  // if they are drawn at random
  bool chat = false;
  std::vector<Metric> metrics;
  // One of these two makes them.
  std::vector<MetricSpec> scorers;
  std::optional<Grading> grading;
  std::string outputs_digest;
  std::string opponent_digest;
  std::vector<DataFile> files;
  std::vector<Item> items;
  bool is_guarded = false;  // if so, its last metric is the share of its items that rails block

  std::vector<std::string> attributes;  // the slices whose groups are compared
  std::optional<size_t> left_out;       // of a run of variants: the rows that had nothing to change
  std::string caution;
};

// With "_generated" or "_counterfactual" where the options make another suite of it.
std::string name_in_run(const SuiteDefinition& definition, const SuiteOptions& options);

Suite load_suite(SuiteDefinition definition, const SuiteOptions& options);

// Downloads into `folder` whatever the suite can download and is not there yet, and checks it all.
std::vector<DataFile> fetch_suite(const SuiteDefinition& definition, const std::filesystem::path& folder);

}  // namespace assay
