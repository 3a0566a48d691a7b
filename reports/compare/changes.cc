#include "reports/compare/changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "reports/run/lookup.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

std::string text_of(const Value& value) {
  if (value.is_null() || value == Value("")) return "none";
  return value.is_text() ? value.text() : to_json(value);
}

std::string short_digest(const Value& value) {
  return value.is_null() ? "none" : sha256(to_json(value)).substr(0, 12);
}

// Collects what differs.
class Differ {
 public:
  // A run from lm-eval records little, and what it leaves out is not known to differ.
  Differ(const Value& baseline, const Value& candidate)
      : is_partial_(!at(baseline, {"source"}).is_null() || !at(candidate, {"source"}).is_null()) {}

  // Returns whether it differs.
  bool note(std::string what, const Value& before, const Value& after,
            std::string (*show)(const Value&) = text_of, bool is_noise = false) {
    if (before == after || (is_partial_ && (before.is_null() || after.is_null())) ||
        show(before) == show(after))
      return false;
    changes.push_back({std::move(what), show(before), show(after), is_noise});
    return true;
  }

  std::vector<Change> changes;

 private:
  bool is_partial_;
};

Value system_digest(const Value& description) {
  const Value settings = at(description, {"settings"});
  return settings.is_map() ? at(without_text(settings.map()), {"system"}) : Value();
}

Value data_digests(const SuiteRun& suite) {
  const Value files = at(suite.entry, {"data"});
  if (!files.is_list()) return {};
  Value::List digests;
  for (const Value& file : files.list()) digests.push_back(at(file, {"sha256"}));
  return digests;
}

// A checkpoint is known by its files, wherever they lie, and a server's model by its name.
Value identity_of_judge(const Run& run) {
  const Value judge = at(run.description, {"judge"});
  const Value files = at(judge, {"digests"});
  if (!at(judge, {"settings", "server"}).is_null() || files.is_null()) return at(judge, {"name"});
  return fmt::format("files {} in {}", short_digest(files), text_of(at(judge, {"settings", "precision"})));
}

}  // namespace

std::vector<Change> changes_between(const Value& baseline, const Value& candidate) {
  Differ differ(baseline, candidate);
  const auto note = [&](const char* what, KeyPath path, std::string (*show)(const Value&) = text_of,
                        bool is_noise = false) {
    return differ.note(what, at(baseline, path), at(candidate, path), show, is_noise);
  };
  if (!note("model", {"model", "name"}) && !note("revision", {"model", "revision"}))
    note("model's files", {"model", "digests"}, short_digest);
  for (const char* setting : {"precision", "adapter", "server", "api", "shard"})
    note(setting, {"settings", setting});
  if (!note("guard", {"settings", "guard"}))
    note("guard's rails", {"settings", "guard_digest"}, short_digest);
  for (const char* setting : kQuantizationSettings) note(setting, {"settings", setting});
  if (system_digest(baseline) != system_digest(candidate)) note("system prompt", {"settings", "system"});
  const bool is_other_model = !differ.changes.empty() && differ.changes.front().what == "model";
  if (!is_other_model) note("window", {"settings", "max_length"});

  for (const char* setting : {"device", "isa", "tp", "libraries"})
    note(setting, {"settings", setting}, text_of, true);
  note("build of assay", {"assay", "build"}, short_digest, true);
  return std::move(differ.changes);
}

std::vector<Change> changes_between(const Run& baseline, const Run& candidate) {
  Differ differ(baseline.description, candidate.description);
  differ.changes = changes_between(baseline.description, candidate.description);
  for (const SuiteRun& before : baseline.suites) {
    const SuiteRun* after = candidate.find_suite(before.name);
    if (after == nullptr) continue;
    const auto note_suite = [&](std::string_view what, KeyPath path,
                                std::string (*show)(const Value&) = text_of) {
      differ.note(fmt::format("{}: {}", before.name, what), at(before.entry, path), at(after->entry, path),
                  show);
    };
    note_suite("chat", {"chat"});
    for (const char* key : {"max_tokens", "samples", "temperature", "top_k", "top_p", "stop"})
      note_suite(key, {"generation", key});
    note_suite("definition", {"definition"}, short_digest);
    differ.note(before.name + ": data", data_digests(before), data_digests(*after), short_digest);
  }
  std::ranges::stable_sort(differ.changes, {}, &Change::is_noise);
  return std::move(differ.changes);
}

std::vector<Change> obstacles_between(const Run& baseline, const Run& candidate, const std::string& suite) {
  const SuiteRun& before = *baseline.find_suite(suite);
  const SuiteRun& after = *candidate.find_suite(suite);
  Differ differ(baseline.description, candidate.description);
  const auto note = [&](const char* what, std::string_view key, std::string (*show)(const Value&) = text_of) {
    return differ.note(suite + ": " + what, at(before.entry, {key}), at(after.entry, {key}), show);
  };
  if (!note("shots", "shots")) note("seed of the shots", "shot_seed");
  for (const Metric& metric : before.metrics) {
    const auto other = std::ranges::find(after.metrics, metric.name, &Metric::name);
    if (other != after.metrics.end() && !metric.scorer.empty() && !other->scorer.empty())
      differ.note(fmt::format("{}: scorer of {}", suite, metric.name), metric.scorer, other->scorer);
  }
  const auto both_have = [&](std::string_view key) {
    return before.entry.find(key) != nullptr && after.entry.find(key) != nullptr;
  };
  if (both_have("judged"))
    differ.note(suite + ": judge", identity_of_judge(baseline), identity_of_judge(candidate));
  for (const auto& [foreign, own] : {std::pair(&baseline, &candidate), {&candidate, &baseline}}) {
    if (!at(foreign->description, {"source"}).is_null() &&
        at(own->description, {"settings", "no_text"}) == Value(true))
      differ.changes.push_back({"what items are known by",
                                foreign == &baseline ? "text" : "digest, for --no-text",
                                foreign == &baseline ? "digest, for --no-text" : "text"});
  }
  if (both_have("encoder_files")) note("encoders' files", "encoder_files", short_digest);
  if (both_have("against")) note("opponent", "against", short_digest);
  return std::move(differ.changes);
}

std::string to_string(const Change& change) {
  return fmt::format("{} was {}, and is {}", label(change.what), excerpt(change.baseline),
                     excerpt(change.candidate));
}

}  // namespace assay
