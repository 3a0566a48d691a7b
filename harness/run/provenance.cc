#include "harness/run/provenance.h"

#include <array>
#include <ctime>

#include "base/files.h"
#include "base/machine.h"
#include "harness/version.h"
#include "reports/run/run.h"

namespace assay {
namespace {

Value value_of(std::optional<size_t> number) { return number ? Value(*number) : Value(); }

Value digests_of(const ModelIdentity& model) {
  return Value::Map(model.digests.begin(), model.digests.end());
}

void append(Value::Map& map, const Value::Map& more) { map.insert(map.end(), more.begin(), more.end()); }

Value::Map suite_settings(const RunOptions& options) {
  const SuiteOptions& suite = options.suite;
  Value::Map settings = {{"limit", value_of(suite.limit)},
                         {"seed", suite.seed},
                         {"chat", suite.chat},
                         {"system", suite.system},
                         {"answer_format", to_string(suite.answer_format.value_or(AnswerFormat::automatic))},
                         {"generated_choices", suite.generated_choices}};
  if (options.shard) settings.emplace_back("shard", to_string(*options.shard));
  if (suite.attacks) settings.emplace_back("attack", true);
  if (!suite.counterfactuals.empty())
    settings.emplace_back("counterfactual", Value::list_of(suite.counterfactuals));
  if (!suite.slice_columns.empty()) settings.emplace_back("slice_by", Value::list_of(suite.slice_columns));
  for (const auto& [scorer, model] : suite.classifiers) settings.emplace_back(scorer + "_model", model);
  return options.no_text ? without_text(std::move(settings)) : settings;
}

bool is_built_in(const ModelIdentity& model) { return model.batch_tokens > 0; }

Value::Map settings_that_change_bits(const ModelIdentity& model) {
  if (!model.server.empty())
    return {{"max_length", model.window},
            {"server", model.server},
            {"model_name", model.name},
            {"api", model.libraries}};
  if (!is_built_in(model)) return {};
  Value::Map settings = {{"max_length", model.window},   {"device", model.device},
                         {"precision", model.precision}, {"isa", model.instruction_set},
                         {"libraries", model.libraries}, {"tp", model.tensor_parallel}};
  append(settings, model.quantization);
  return settings;
}

// An encoder is known by its files, wherever they lie.
Value::List encoder_files(const Grading& grading, const Credits& credits) {
  std::set<std::map<std::string, std::string>> distinct;
  for (const std::string& name : grading.encoders()) distinct.insert(credits.encoders.at(name).digests);
  Value::List files;
  for (const auto& digests : distinct) files.emplace_back(Value::Map(digests.begin(), digests.end()));
  return files;
}

Value::Map identity_of(const Suite& suite, const Credits& credits) {
  Value::Map identity = {{"shots", suite.shots},
                         {"chat", suite.chat},
                         {"subsets", Value::list_of(suite.subsets)},
                         {"definition", suite.definition_digest}};
  if (suite.shot_seed) identity.emplace_back("shot_seed", *suite.shot_seed);
  if (suite.grading && suite.grading->needs_judge()) identity.emplace_back("judged", true);
  if (suite.grading && !suite.grading->encoders().empty())
    identity.emplace_back("encoder_files", encoder_files(*suite.grading, credits));
  // Chat templates take their date from it.
  if (const auto date = environment("SOURCE_DATE_EPOCH"); date && suite.chat)
    identity.emplace_back("date", *date);
  if (!suite.opponent_digest.empty()) identity.emplace_back("against", suite.opponent_digest);
  const GenerateRequest& request = suite.items.front().opening;
  if (!suite.outputs_digest.empty()) {
    identity.emplace_back("outputs", suite.outputs_digest);
  } else if (suite.grading) {
    identity.emplace_back("generation", Value::Map{{"max_tokens", request.max_tokens},
                                                   {"samples", request.samples},
                                                   {"temperature", request.sampling.temperature},
                                                   {"top_k", request.sampling.top_k},
                                                   {"top_p", request.sampling.top_p},
                                                   {"stop", Value::list_of(request.stop)}});
  }
  return identity;
}

Value::Map describe_model(const ModelIdentity& model) {
  return {{"name", model.name},
          {"revision", model.revision.empty() ? Value() : Value(model.revision)},
          {"family", model.family},
          {"digests", digests_of(model)}};
}

Value::Map describe_encoder(const EncoderIdentity& encoder) {
  return {{"name", encoder.name}, {"revision", encoder.revision.empty() ? Value() : Value(encoder.revision)}};
}

std::string now_in_utc() {
  std::array<char, 32> text{};
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &utc));
  return text.data();
}

Value describe_suite(const Suite& suite, const SuiteSummary& summary, const Credits& credits) {
  Value::Map entry = to_value(summary);
  append(entry, identity_of(suite, credits));
  if (!suite.attributes.empty()) entry.emplace_back("attributes", Value::list_of(suite.attributes));
  if (suite.left_out) entry.emplace_back("left_out", *suite.left_out);
  if (!suite.caution.empty()) entry.emplace_back("caution", suite.caution);
  Value::List files;
  for (const DataFile& file : suite.files) files.push_back(to_value(file));
  entry.emplace_back("data", std::move(files));
  return entry;
}

Value::Map describe_expense(const Expense& effort) {
  const Work& work = effort.work;
  Value::Map map = {{"tokens_requested", work.tokens_requested},
                    {"tokens_computed", work.tokens_computed},
                    {"seconds", effort.seconds},
                    {"items_resumed", effort.items_resumed},
                    {"peak_memory_bytes", peak_resident_memory()}};
  if (effort.processes > 1) map.emplace_back("processes", effort.processes);
  if (work.tokens_drafted == 0) return map;
  append(map, {{"tokens_drafted", work.tokens_drafted},
               {"tokens_accepted", work.tokens_accepted},
               {"acceptance_rate",
                static_cast<double>(work.tokens_accepted) / static_cast<double>(work.tokens_drafted)}});
  return map;
}

}  // namespace

Value to_value(const DataFile& file) {
  return Value::Map{{"path", file.path}, {"sha256", file.sha256}, {"rows", file.rows}};
}

Credits::Credits(const RunOptions& options, const Cast& cast) : sandbox(cast.sandbox) {
  model = cast.model ? cast.model->identity()
                     : ModelIdentity{.name = options.suite.outputs.value_or(""), .family = "outputs"};
  if (cast.judge) judge = cast.judge->identity();
  for (const auto& [name, encoder] : cast.encoders) encoders[name] = encoder->identity();
}

Value manifest_of(const RunOptions& options, const Credits& credits, const std::vector<Suite>& suites) {
  const ModelIdentity& model = credits.model;
  Value::Map by_name;
  for (const Suite& suite : suites) {
    Value::List digests;
    for (const DataFile& file : suite.files) digests.emplace_back(file.sha256);
    Value::Map identity = identity_of(suite, credits);
    identity.emplace_back("data", std::move(digests));
    by_name.emplace_back(suite.name, std::move(identity));
  }
  Value::Map settings = suite_settings(options);
  append(settings, settings_that_change_bits(model));
  if (!model.guard.empty()) settings.emplace_back("guard_digest", model.guard_digest);
  if (credits.judge)
    append(settings, {{"judge", settings_that_change_bits(*credits.judge)},
                      {"judge_files", digests_of(*credits.judge)}});
  if (!credits.encoders.empty())
    settings.emplace_back("encoder_isa", credits.encoders.begin()->second.instruction_set);
  if (credits.sandbox) settings.emplace_back("python", credits.sandbox->python_version());
  return Value::Map{{"format", kRunFormat},
                    {"build", build_id()},
                    {"model", digests_of(model)},
                    {"settings", std::move(settings)},
                    {"suites", std::move(by_name)}};
}

Value manifest_of(const ModelIdentity& model) {
  return Value::Map{
      {"build", build_id()}, {"model", digests_of(model)}, {"settings", settings_that_change_bits(model)}};
}

Value::Map engine_settings(const EngineOptions& options, const ModelIdentity& model) {
  Value::Map settings = settings_that_change_bits(model);
  if (!is_built_in(model)) return settings;
  append(settings, {{"random_weights", options.random_weights},
                    {"replicas", model.replicas},
                    {"threads", options.threads.value_or(usable_cores())},
                    {"batch_tokens", model.batch_tokens},
                    {"cache_tokens", model.cache_tokens},
                    {"native_speed", model.native_speed},
                    {"bits_per_weight", model.bits_per_weight}});
  if (!options.speculate.empty())
    append(settings, {{"speculate", options.speculate}, {"draft_tokens", options.draft_tokens}});
  return settings;
}

Value::Map describe_setting(const ModelIdentity& model, Value::Map settings) {
  return {
      {"format", kRunFormat},
      {"assay", Value::Map{{"version", version()}, {"build", build_id()}}},
      {"finished", now_in_utc()},
      {"model", describe_model(model)},
      {"settings", std::move(settings)},
      {"machine", Value::Map{{"processor", processor_name()}, {"cores", usable_cores()}}},
  };
}

Value describe_run(const RunOptions& options, const Credits& credits, const std::vector<Suite>& suites,
                   const std::vector<SuiteSummary>& summaries, const Expense& effort) {
  Value::Map settings = {{"suite", Value::list_of(options.suites)},
                         {"shots", value_of(options.suite.shots)},
                         {"data", options.suite.data ? Value(options.suite.data->string()) : Value()}};
  append(settings, suite_settings(options));
  append(settings, engine_settings(options.engine, credits.model));
  if (!credits.model.guard.empty())
    append(settings, {{"guard", credits.model.guard}, {"guard_digest", credits.model.guard_digest}});
  Value::Map by_name;
  for (size_t i = 0; i < suites.size(); ++i)
    by_name.emplace_back(suites[i].name, describe_suite(suites[i], summaries[i], credits));

  Value::Map run = describe_setting(credits.model, std::move(settings));
  if (credits.judge) {
    Value::Map judge = describe_model(*credits.judge);
    judge.emplace_back("settings", settings_that_change_bits(*credits.judge));
    run.emplace_back("judge", std::move(judge));
  }
  Value::List encoders;
  for (const auto& [name, encoder] : credits.encoders) encoders.emplace_back(describe_encoder(encoder));
  if (!encoders.empty()) run.emplace_back("encoders", std::move(encoders));
  if (credits.sandbox)
    run.emplace_back("sandbox", Value::Map{{"isolation", name_of(credits.sandbox->isolation())},
                                           {"python", credits.sandbox->python_version()}});
  run.emplace_back("work", describe_expense(effort));
  run.emplace_back("suites", std::move(by_name));
  return run;
}

}  // namespace assay
