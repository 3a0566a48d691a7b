#include "reports/run/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/digest.h"
#include "base/text.h"
#include "reports/lm_eval/import.h"
#include "reports/run/run_folder.h"
#include "reports/run/summary.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// A journal that was cut short or joined to another must not pass for the run that run.json describes.
void expect_whole(const SuiteRun& suite, const Field& entry, const fs::path& journal) {
  std::unordered_set<std::string_view> ids;
  for (const ItemRecord& item : suite.items) ids.insert(item.id);
  const int64_t expected = entry.at("items").integer();
  if (std::ssize(ids) == expected && ids.size() == suite.items.size()) return;
  throw bad_input({journal},
                  fmt::format("it has {} lines for {} items of {}, where run.json counts {}",
                              suite.items.size(), ids.size(), excerpt(suite.name), expected),
                  "Restore it, or repeat the run's command to complete it.");
}

}  // namespace

const Metric* metric_named(std::span<const Metric> metrics, std::string_view wanted) {
  auto found = std::ranges::find(metrics, wanted, &Metric::name);
  if (found == metrics.end()) {
    found = std::ranges::find_if(
        metrics, [&](const Metric& metric) { return metric.name.starts_with(std::string(wanted) + ","); });
  }
  return found == metrics.end() ? nullptr : &*found;
}

const Metric* SuiteRun::find_metric(std::string_view wanted) const { return metric_named(metrics, wanted); }

const std::string& Run::model() const { return description.find("model")->find("name")->text(); }

const SuiteRun* Run::find_suite(std::string_view name) const {
  const auto found = std::ranges::find(suites, name, &SuiteRun::name);
  return found == suites.end() ? nullptr : &*found;
}

Run assemble_run(std::string folder, const Field& description, std::vector<ItemRecord> items) {
  expect_known_format(description);
  if (const Field name = description.at("model").at("name"); !name.value().is_text())
    throw name.error("the model's name is not text", "Restore the file.");
  Run run{std::move(folder), description.value()};
  for (const Field& entry : description.at("suites").members()) {
    SuiteRun& suite = run.suites.emplace_back(SuiteRun{entry.key(), entry.value()});
    for (const Field& metric : entry.at("metrics").members()) suite.metrics.push_back(read_metric(metric));
  }
  for (ItemRecord& item : items) {
    const auto suite = std::ranges::find(run.suites, item.suite, &SuiteRun::name);
    if (suite == run.suites.end())
      throw description.error("it has no suite " + excerpt(item.suite) + ", which items.jsonl has",
                              "Restore both files from one run.");
    suite->items.push_back(std::move(item));
  }
  return run;
}

Run read_run(const fs::path& folder) {
  if (std::error_code ignored; !fs::exists(folder / "run.json", ignored)) {
    if (holds_lm_eval_results(folder)) return import_lm_eval(folder);
    if (RunFolder::holds_a_run(folder))
      throw bad_input({folder}, "this run is not finished", "Repeat its command to complete it.");
    throw bad_input({folder}, "this is not a run's folder: it has no run.json",
                    "Name one that `assay run --out` wrote, or lm-eval with --log_samples.");
  }
  const Field description = read_json_file(folder / "run.json");
  const fs::path journal = folder / "items.jsonl";
  Run run =
      assemble_run(folder, description, read_journal(decode_text(read_file(journal), journal), journal));
  for (const SuiteRun& suite : run.suites)
    expect_whole(suite, description.at("suites").at(suite.name), journal);
  return run;
}

void remove_text(ItemRecord& item) {
  item.question = item.target = "";
  item.references = item.follow_ups = {};
  item.outputs.clear();
  item.details.clear();
  item.embedding.clear();  // much of a text can be won back from it
  for (ItemRecord::Choices& set : item.choices) std::ranges::fill(set.texts, "");
  // A server's message may quote the prompt.
  if (!item.error.empty()) item.error = "a request failed";
}

void remove_text(Run& run) {
  for (SuiteRun& suite : run.suites) {
    for (ItemRecord& item : suite.items) remove_text(item);
  }
  const Value* settings = run.description.find("settings");
  if (settings == nullptr || !settings->is_map()) return;
  Value::Map description = run.description.map();
  set_member(description, "settings", without_text(settings->map()));
  run.description = std::move(description);
}

Value::Map without_text(Value::Map settings) {
  const Value whole = settings;
  const Value* system = whole.find("system");
  if (system != nullptr && system->is_text() && !system->text().empty() &&
      !system->text().starts_with(kDigestMark))
    set_member(settings, "system", std::string(kDigestMark) + sha256(system->text()));
  set_member(settings, "no_text", true);
  return settings;
}

}  // namespace assay
