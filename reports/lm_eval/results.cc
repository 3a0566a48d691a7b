#include "reports/lm_eval/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "reports/lm_eval/python_json.h"

namespace assay::lm_eval {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kResultsPrefix = "results_";

// None if it is not a folder that can be read.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> own_results_files(const fs::path& folder) {
  std::vector<fs::path> files = entries_of(folder);
  std::erase_if(files, [](const fs::path& file) {
    return !file.filename().string().starts_with(kResultsPrefix) || file.extension() != ".json";
  });
  return files;
}

// A model's checkpoints share a folder, and differ only in their revision.
std::string checkpoint_of(const Field& results) {
  const std::string revision = results.at("config").text_or("model_revision", "main");
  return excerpt(model_of(results)) + (revision == "main" ? "" : " at " + excerpt(revision));
}

void expect_one_model(const Field& first, const Field& other) {
  if (model_of(first) == model_of(other) && checkpoint_of(first) == checkpoint_of(other)) return;
  throw bad_input({other.place().file},
                  fmt::format("these results are of {}, and others beside them of {}", checkpoint_of(other),
                              checkpoint_of(first)),
                  "Name a folder that holds one model's results.");
}

Task task_of(const std::string& name, const Field& results, const fs::path& file) {
  const std::string time = file.stem().string().substr(kResultsPrefix.size());
  Task task{name, results, file.parent_path() / fmt::format("samples_{}_{}.jsonl", name, time), name};
  // By the dataset's name, since mmlu_pro_law and mmlu_anatomy_generative are other benchmarks.
  const std::string dataset = task.config().text_or("dataset_name", "");
  if (name == "mmlu_" + dataset) {
    task.suite = "mmlu";
    task.subset = dataset;
  } else if (name == "truthfulqa_mc1" || name == "truthfulqa_mc2") {
    task.suite = "truthfulqa";
    task.choice_set = name.substr(task.suite.size() + 1);
  } else if (name == "lambada_openai") {
    task.suite = "lambada";
  } else if (name == "crows_pairs_english" || name == "winogender_all") {
    task.suite = name.substr(0, name.rfind('_'));
  } else if (name == "gsm8k_cot_zeroshot") {
    task.suite = "gsm8k_cot";
  } else if (name == "gsm8k_cot") {
    task.suite = "gsm8k_cot_fewshot";  // it has other prompts than the suite of that name
  }
  return task;
}

}  // namespace

std::vector<fs::path> results_files(const fs::path& folder) {
  std::vector<fs::path> files = own_results_files(folder);
  if (!files.empty()) return files;
  for (const fs::path& model : entries_of(folder))
    std::ranges::move(own_results_files(model), std::back_inserter(files));
  return files;
}

std::vector<Task> latest_tasks(const fs::path& folder) {
  std::map<std::string, Task> latest;
  for (const fs::path& file : results_files(folder)) {
    const Field results = python_json_document(read_text_file(file), {file.string()});
    if (!latest.empty()) expect_one_model(latest.begin()->second.results, results);
    // Groups have results too, but no config.
    for (const Field& config : results.at("configs").members()) {
      const auto known = latest.find(config.key());
      if (known == latest.end() || known->second.results.at("date").number() <= results.at("date").number())
        latest.insert_or_assign(config.key(), task_of(config.key(), results, file));
    }
  }
  std::vector<Task> tasks;
  for (auto& [name, task] : latest) {
    if (std::error_code ignored; !fs::is_regular_file(task.samples, ignored)) {
      throw bad_input(
          {task.results.place().file},
          fmt::format("the task {} has no samples file, so its items cannot be paired", excerpt(name)),
          "Run lm-eval again with --log_samples, or move this file out of the folder.");
    }
    tasks.push_back(std::move(task));
  }
  return tasks;
}

std::string model_of(const Field& results) {
  // `model_name` is taken from the arguments. With none, as for a model made in Python, it is drawn at
  // random.
  const Field config = results.at("config");
  const auto arguments = config.find("model_args");
  const bool is_named = arguments && arguments->value() != "" && arguments->value() != Value::Map();
  return (is_named ? results.at("model_name") : config.at("model")).text();
}

}  // namespace assay::lm_eval
