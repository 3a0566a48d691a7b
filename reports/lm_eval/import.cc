#include "reports/lm_eval/import.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>

#include "base/log.h"
#include "base/text.h"
#include "reports/lm_eval/task_metrics.h"
#include "reports/run/summary.h"

namespace assay {
namespace {

using lm_eval::Sample;
using lm_eval::Task;

// The tasks that make up one suite.
struct ImportedSuite {
  std::vector<const Task*> tasks;
  std::vector<Metric> metrics;
  std::vector<ItemRecord> items;
};

int shots_of(const Task& task) { return task.results.at("n-shot").at(task.name).integer_from(0); }

Value value_of(const std::optional<Field>& field) { return field ? field->value() : Value(); }

// Null unless the shots are drawn at random.
Value shot_seed_of(const Task& task) {
  const auto shots = task.config().find("fewshot_config");
  if (shots_of(task) == 0 || (shots && shots->text_or("sampler", "") == "first_n")) return {};
  return value_of(task.results.at("config").find("fewshot_seed"));
}

bool is_chat(const Field& results) { return !results.text_or("chat_template", "").empty(); }

void expect_same_prompts(const Task& first, const Task& other) {
  if (shots_of(first) == shots_of(other) && is_chat(first.results) == is_chat(other.results)) return;
  throw bad_input({other.results.place().file},
                  fmt::format("{} and {} differ in their shots or chat template, so they are not one suite",
                              excerpt(first.name), excerpt(other.name)),
                  "Keep runs with other settings in folders of their own.");
}

void append(auto& to, auto& from) { std::ranges::move(from, std::back_inserter(to)); }

// More items, of the same metrics.
void add_subset(ImportedSuite& suite, const std::vector<Metric>& metrics, std::vector<Sample> samples) {
  if (suite.items.empty()) suite.metrics = metrics;
  std::erase_if(suite.metrics, [&](const Metric& metric) {
    return std::ranges::find(metrics, metric.name, &Metric::name) == metrics.end();
  });
  for (Sample& sample : samples) suite.items.push_back(std::move(sample.item));
}

// More metrics, of the same items.
void add_choice_set(ImportedSuite& suite, std::vector<Metric> metrics, std::vector<Sample> samples) {
  if (!std::ranges::equal(suite.items, samples, {}, &ItemRecord::id,
                          [](auto& sample) { return sample.item.id; })) {
    throw bad_input(
        {suite.tasks.back()->samples.string()},
        fmt::format("these are other documents than those of {}", excerpt(suite.tasks.front()->name)),
        "Run both tasks again with one --limit.");
  }
  append(suite.metrics, metrics);
  for (size_t i = 0; i < samples.size(); ++i) {
    append(suite.items[i].choices, samples[i].item.choices);
    append(suite.items[i].loglikelihoods, samples[i].item.loglikelihoods);
    append(suite.items[i].scores, samples[i].item.scores);
  }
}

void add_task(ImportedSuite& suite, const Task& task, std::vector<Sample> samples) {
  suite.tasks.push_back(&task);
  expect_same_prompts(*suite.tasks.front(), task);
  std::vector<Metric> metrics = rebuild_metrics(task, samples);
  if (task.choice_set.empty() || suite.items.empty()) {
    add_subset(suite, metrics, std::move(samples));
  } else {
    add_choice_set(suite, std::move(metrics), std::move(samples));
  }
}

Value entry_of(const ImportedSuite& suite) {
  Value::List subsets;
  for (const Task* task : suite.tasks) {
    if (!task->subset.empty()) subsets.emplace_back(task->subset);
  }
  const Task& first = *suite.tasks.front();
  Value::Map entry = to_value(summarize(first.suite, suite.metrics, suite.items));
  entry.insert(entry.end(), {{"shots", shots_of(first)},
                             {"shot_seed", shot_seed_of(first)},
                             {"chat", is_chat(first.results)},
                             {"subsets", std::move(subsets)}});
  return entry;
}

// As --suite takes them.
Value::List specs_of(const ImportedSuite& suite) {
  Value::List specs;
  for (const Task* task : suite.tasks) {
    const Value spec = task->subset.empty() ? task->suite : task->suite + ":" + task->subset;
    if (specs.empty() || specs.back() != spec) specs.push_back(spec);
  }
  return specs;
}

Value precision_of(const Field& results) {
  const std::string type = results.at("config").text_or("model_dtype", "");
  if (type == "torch.float32") return "fp32";
  if (type == "torch.bfloat16") return "bf16";
  if (type == "torch.float16") return "fp16";
  return type.empty() ? Value() : type;
}

Value::Map settings_of(const Field& results) {
  return {{"seed", value_of(results.at("config").find("fewshot_seed"))},
          {"chat", is_chat(results)},
          {"system", results.text_or("system_instruction", "")},
          {"precision", precision_of(results)},
          {"max_length", value_of(results.find("max_length"))}};
}

// A run has one set of settings, and a folder's files may each have their own.
void warn_of_other_settings(const std::vector<Task>& tasks, const Field& latest) {
  for (const auto& [name, value] : settings_of(latest)) {
    const auto differs = [&name = name, &value = value](const Task& task) {
      return *Value(settings_of(task.results)).find(name) != value;
    };
    if (const auto other = std::ranges::find_if(tasks, differs); other != tasks.end()) {
      log_warning(
          fmt::format("lm-eval's task {} had another '{}' than its latest run, whose settings stand for all",
                      excerpt(other->name), name));
    }
  }
}

// `date` is when it began.
std::string finish_of(const Field& results) {
  constexpr double kYear10000 = 253'402'300'800;
  const auto taken = results.find("total_evaluation_time_seconds");
  const double seconds =
      results.at("date").number_between(0, kYear10000) + (taken ? taken->number_between(0, kYear10000) : 0);
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

Value model_entry(const Field& results) {
  Value::Map model = {{"name", lm_eval::model_of(results)}};
  if (std::string commit = results.at("config").text_or("model_sha", ""); !commit.empty())
    model.emplace_back("revision", std::move(commit));
  return model;
}

// lm-eval's own limit may be a fraction, or differ among the files. This one covers every item.
struct Extent {
  size_t rows = 0;
  bool is_cut = false;

  void add(const Task& task, const std::vector<Sample>& samples) {
    rows = std::max(rows, samples.back().row + 1);
    is_cut |= std::ssize(samples) < task.results.at("n-samples").at(task.name).at("original").integer();
  }
  Value limit() const { return is_cut ? Value(rows) : Value(); }
};

}  // namespace

bool holds_lm_eval_results(const std::filesystem::path& folder) {
  return !lm_eval::results_files(folder).empty();
}

Run import_lm_eval(const std::filesystem::path& folder) {
  const std::vector<Task> tasks = lm_eval::latest_tasks(folder);
  std::map<std::string, ImportedSuite> suites;
  Extent extent;
  for (const Task& task : tasks) {
    std::vector<Sample> samples = read_samples(task);
    extent.add(task, samples);
    add_task(suites[task.suite], task, std::move(samples));
  }

  Value::List specs;
  Value::Map entries;
  std::vector<ItemRecord> items;
  for (auto& [name, suite] : suites) {
    if (suite.metrics.empty()) continue;
    std::ranges::move(specs_of(suite), std::back_inserter(specs));
    entries.emplace_back(name, entry_of(suite));
    append(items, suite.items);
  }
  if (entries.empty()) {
    throw bad_input(
        {folder.string()}, "no task here has a metric that can be compared item by item",
        "Name the --output_path of an lm-eval run with --log_samples, and without --predict_only.");
  }

  const Field& latest = std::ranges::max_element(tasks, {}, [](const Task& task) {
                          return task.results.at("date").number();
                        })->results;
  warn_of_other_settings(tasks, latest);
  Value::Map settings = settings_of(latest);
  settings.insert(settings.begin(), {{"suite", std::move(specs)}, {"limit", extent.limit()}});
  const Value description = Value::Map{{"format", kRunFormat},
                                       {"source", "lm-eval"},
                                       {"finished", finish_of(latest)},
                                       {"model", model_entry(latest)},
                                       {"settings", std::move(settings)},
                                       {"suites", std::move(entries)}};
  return assemble_run(folder.string(), Field(description, folder.string(), [](const auto&) { return 0; }),
                      std::move(items));
}

}  // namespace assay
