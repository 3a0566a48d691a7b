#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "reports/run/item_record.h"

namespace assay {

// Null if there is none. A name with no filter means the first that has one.
const Metric* metric_named(std::span<const Metric> metrics, std::string_view wanted);

struct SuiteRun {
  std::string name;
  Value entry;  // its part of run.json
  std::vector<Metric> metrics;
  std::vector<ItemRecord> items;

  const Metric* find_metric(std::string_view wanted) const;
};

// A finished run, read back.
struct Run {
  std::string folder;  // as the user named it
  Value description;   // run.json; docs/runs.md has its keys
  std::vector<SuiteRun> suites;

  const std::string& model() const;
  const SuiteRun* find_suite(std::string_view name) const;
};

// How other files refer to it.
inline Value::Map name_of(const Run& run) { return {{"folder", run.folder}, {"model", run.model()}}; }

// The run that a run.json and its items make up. Every suite in it is there, if need be with no items.
Run assemble_run(std::string folder, const Field& description, std::vector<ItemRecord> items);

// From a run's folder, or one that lm-eval wrote with --log_samples.
Run read_run(const std::filesystem::path& folder);

// --no-text: leaves ids, slices, scores and digests.
void remove_text(ItemRecord& item);
void remove_text(Run& run);
// In a run's settings, the system prompt becomes this mark and its digest.
constexpr std::string_view kDigestMark = "sha256:";
Value::Map without_text(Value::Map settings);

}  // namespace assay
