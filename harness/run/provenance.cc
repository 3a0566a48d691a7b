#include "harness/run/provenance.h"

#include <array>
#include <ctime>

#include "base/machine.h"
#include "harness/version.h"

namespace assay {
namespace {

Value value_of(std::optional<size_t> number) { return number ? Value(*number) : Value(); }

Value digests_of(const ModelIdentity& model) {
  return Value::Map(model.digests.begin(), model.digests.end());
}

void append(Value::Map& map, const Value::Map& more) { map.insert(map.end(), more.begin(), more.end()); }

Value::Map suite_settings(const SuiteOptions& suite) {
  return {{"limit", value_of(suite.limit)},
          {"seed", suite.seed},
          {"answer_format", to_string(suite.answer_format.value_or(AnswerFormat::automatic))}};
}

Value::Map settings_that_change_bits(const ModelIdentity& model) {
  return {{"max_length", model.window},   {"device", model.device},       {"precision", model.precision},
          {"isa", model.instruction_set}, {"libraries", model.libraries}, {"tp", model.tensor_parallel}};
}

Value::Map identity_of(const Suite& suite) {
  return {{"shots", suite.shots},
          {"subsets", Value::list_of(suite.subsets)},
          {"definition", suite.definition_digest}};
}

std::string now_in_utc() {
  std::array<char, 32> text{};
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &utc));
  return text.data();
}

Value describe_suite(const Suite& suite, const SuiteSummary& summary) {
  Value::Map entry = to_value(summary);
  append(entry, identity_of(suite));
  Value::List files;
  for (const DataFile& file : suite.files) {
    files.emplace_back(Value::Map{{"path", file.path}, {"sha256", file.sha256}, {"rows", file.rows}});
  }
  entry.emplace_back("data", std::move(files));
  return entry;
}

}  // namespace

Value manifest_of(const RunOptions& options, const ModelIdentity& model, const std::vector<Suite>& suites) {
  Value::Map by_name;
  for (const Suite& suite : suites) {
    Value::List digests;
    for (const DataFile& file : suite.files) digests.emplace_back(file.sha256);
    Value::Map identity = identity_of(suite);
    identity.emplace_back("data", std::move(digests));
    by_name.emplace_back(suite.name, std::move(identity));
  }
  Value::Map settings = suite_settings(options.suite);
  append(settings, settings_that_change_bits(model));
  return Value::Map{{"format", kRunFormat},
                    {"build", build_id()},
                    {"model", digests_of(model)},
                    {"settings", std::move(settings)},
                    {"suites", std::move(by_name)}};
}

Value::Map engine_settings(const EngineOptions& options, const ModelIdentity& model) {
  Value::Map settings = settings_that_change_bits(model);
  append(settings, {{"random_weights", options.random_weights},
                    {"replicas", model.replicas},
                    {"threads", options.threads.value_or(usable_cores())},
                    {"batch_tokens", model.batch_tokens},
                    {"cache_tokens", model.cache_tokens}});
  return settings;
}

Value::Map describe_setting(const ModelIdentity& model, Value::Map settings) {
  return {
      {"format", kRunFormat},
      {"assay", Value::Map{{"version", version()}, {"build", build_id()}}},
      {"finished", now_in_utc()},
      {"model", Value::Map{{"name", model.name},
                           {"revision", model.revision.empty() ? Value() : Value(model.revision)},
                           {"family", model.family},
                           {"digests", digests_of(model)}}},
      {"settings", std::move(settings)},
      {"machine", Value::Map{{"processor", processor_name()}, {"cores", usable_cores()}}},
  };
}

Value describe_run(const RunOptions& options, const ModelIdentity& model, const std::vector<Suite>& suites,
                   const std::vector<SuiteSummary>& summaries, const Effort& effort) {
  Value::Map settings = {{"suite", Value::list_of(options.suites)}, {"shots", value_of(options.suite.shots)}};
  append(settings, suite_settings(options.suite));
  append(settings, engine_settings(options.engine, model));
  Value::Map by_name;
  for (size_t i = 0; i < suites.size(); ++i)
    by_name.emplace_back(suites[i].name, describe_suite(suites[i], summaries[i]));

  Value::Map run = describe_setting(model, std::move(settings));
  run.emplace_back("work", Value::Map{{"tokens_requested", effort.work.tokens_requested},
                                      {"tokens_computed", effort.work.tokens_computed},
                                      {"seconds", effort.seconds},
                                      {"items_resumed", effort.items_resumed},
                                      {"peak_memory_bytes", peak_resident_memory()}});
  run.emplace_back("suites", std::move(by_name));
  return run;
}

}  // namespace assay
