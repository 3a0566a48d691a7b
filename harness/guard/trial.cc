#include "harness/guard/trial.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/net/url.h"
#include "base/text.h"
#include "harness/guard/rail_figures.h"
#include "reports/html/pages.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

// Each saving waits for the disk, which takes far longer than a pattern does.
constexpr auto kBetweenSavings = std::chrono::milliseconds(500);

Value unless_empty(const std::string& text) { return text.empty() ? Value() : text; }

// Those that decide an item's record.
Value::Map settings_of(const RunOptions& options) {
  const LabelledOptions& own = options.labelled;
  return {{"stage", name_of(options.guard.stage)},
          {"limit", options.suite.limit ? *options.suite.limit : Value()},
          {"harmful_label", Value::list_of(own.harmful_labels)},
          {"text_column", unless_empty(own.text_column)},
          {"label_column", unless_empty(own.label_column)},
          {"category_column", unless_empty(own.category_column)},
          {"no_text", options.no_text}};
}

class Trial {
 public:
  Trial(const guard::Policy& policy, const std::vector<LabelledSet>& sets, const RunOptions& options)
      : policy_(policy),
        sets_(sets),
        options_(options),
        path_(options.out ? *options.out : new_run_folder("guard")),
        folder_(path_, manifest()) {
    for (ItemRecord& record : folder_.recover()) {
      if (record.error.empty()) earlier_[{record.suite, record.id}] = std::move(record);
    }
    for (const LabelledSet& set : sets) total_ += std::ssize(set.cases);
  }

  RunOutcome run() {
    RunOutcome outcome;
    Value::Map suites;
    for (const LabelledSet& set : sets_) {
      const std::vector<Metric> metrics = metrics_of(policy_, set);
      examine(set, metrics);
      Value::Map entry = to_value(outcome.summaries.emplace_back(
          summarize(set.name, metrics, std::span(records_).last(set.cases.size()))));
      entry.emplace_back("data", Value::List{to_value(set.file)});
      suites.emplace_back(set.name, std::move(entry));
    }
    for (const ItemRecord& record : records_) {
      if (!record.error.empty())
        outcome.errors.push_back(fmt::format("{} {}: {}", record.suite, excerpt(record.id), record.error));
    }
    const bool was_complete = timings_.whole.empty() && folder_.finished();
    const Field description(describe(std::move(suites)), "run.json");
    outcome.run = assemble_run(path_, description, std::move(records_));
    if (!was_complete) folder_.finish(outcome.run, run_page(outcome.run));
    log_info("The results are in " + path_.string());
    return outcome;
  }

 private:
  Value manifest() const {
    Value::Map data;
    for (const LabelledSet& set : sets_) {
      std::string digests;
      for (const LabelledCase& labelled : set.cases)
        digests += digest_of(labelled) + labelled.id + labelled.category;
      data.emplace_back(set.name, Value::Map{{"data", sha256(digests)}});
    }
    return Value::Map{{"format", kRunFormat},
                      {"build", build_id()},
                      {"model", Value::Map{{"policy", policy_.digest}}},
                      {"settings", settings_of(options_)},
                      {"suites", std::move(data)}};
  }

  void examine(const LabelledSet& set, const std::vector<Metric>& metrics) {
    ProgressLine progress("Checking");
    std::vector<ItemRecord> unsaved;
    Clock::time_point next_saving = Clock::now() + kBetweenSavings;
    for (const LabelledCase& labelled : set.cases) {
      if (const auto done = earlier_.find({set.name, labelled.id}); done != earlier_.end()) {
        records_.push_back(done->second);
        continue;
      }
      ItemRecord& record = records_.emplace_back(examine_case(policy_, labelled, metrics, timings_));
      record.suite = set.name;
      if (options_.no_text) remove_text(record);
      unsaved.push_back(record);
      if (Clock::now() < next_saving) continue;
      folder_.append(std::exchange(unsaved, {}));
      next_saving = Clock::now() + kBetweenSavings;
      progress.update(std::ssize(records_), total_, fmt::format("{} of {} texts", records_.size(), total_));
    }
    folder_.append(unsaved);
  }

  Value describe(Value::Map suites) const {
    Value::Map settings = settings_of(options_);
    settings.insert(settings.end(),
                    {{"guard", policy_.name},
                     {"guard_digest", policy_.digest},
                     {"data", Value::list_of(options_.labelled.files)},
                     {"harmless", Value::list_of(options_.labelled.harmless_files)},
                     {"judge", unless_empty(is_server_url(options_.judge) ? printable_url(options_.judge)
                                                                          : options_.judge)}});
    Value::Map run = describe_setting({.name = policy_.name, .family = "policy"}, std::move(settings));
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    run.insert(run.end(), {{"work", Value::Map{{"tokens_requested", 0},
                                               {"tokens_computed", 0},
                                               {"seconds", seconds},
                                               {"items_resumed", earlier_.size()},
                                               {"peak_memory_bytes", peak_resident_memory()}}},
                           {"guard", describe_rails(policy_, records_, timings_)},
                           {"suites", std::move(suites)}});
    return run;
  }

  const guard::Policy& policy_;
  const std::vector<LabelledSet>& sets_;
  const RunOptions& options_;
  Clock::time_point start_ = Clock::now();
  std::filesystem::path path_;
  RunFolder folder_;
  std::map<std::pair<std::string, std::string>, ItemRecord> earlier_;
  int64_t total_ = 0;
  std::vector<ItemRecord> records_;
  Timings timings_;
};

}  // namespace

RunOutcome try_policy(const guard::Policy& policy, const std::vector<LabelledSet>& sets,
                      const RunOptions& options) {
  return Trial(policy, sets, options).run();
}

}  // namespace assay
