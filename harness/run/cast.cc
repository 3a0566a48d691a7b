#include "harness/run/cast.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/machine.h"
#include "engine/encoder/builtin_encoder.h"
#include "guardrails/guarded_model.h"
#include "harness/guard/policies.h"

namespace assay {
namespace {

// This also loads it, so that the candidate's memory is budgeted from what is left.
void expect_it_to_chat(LanguageModel& judge) {
  const GenerateStream stream =
      judge.generate({{.max_tokens = 16, .messages = {{"user", "Say yes."}}, .origin = {"--judge"}}});
  while (!stream->finished()) {
    for (const GenerateResult& result : stream->take()) {
      if (!result.error.empty())
        throw run_failure({"--judge"}, result.error, "Check that its server is up, and repeat the command.");
    }
  }
}

Encoders open_encoders(const std::vector<Suite>& suites, const EngineOptions& options) {
  Encoders encoders;
  for (const Suite& suite : suites) {
    if (!suite.grading) continue;
    for (const std::string& name : suite.grading->encoders()) {
      if (!encoders.contains(name)) encoders[name] = open_encoder(name, options);
    }
    suite.grading.value().check(encoders);
  }
  return encoders;
}

}  // namespace

std::unique_ptr<LanguageModel> open_model(const RunOptions& options) {
  if (is_server_url(options.model) && !options.engine.adapter.empty()) {
    throw bad_input({"--adapter"}, "a server loads its own adapters",
                    "Leave it out, and name the adapter as the server does with --model-name.");
  }
  if (is_server_url(options.model) && !options.engine.speculate.empty())
    log_warning("--speculate changes nothing here: a server decodes in its own way");
  if (is_server_url(options.model)) return open_remote_model(options.model, options.server);
  if (!options.server.tokenizer.empty() || !options.server.model_name.empty()) {
    throw bad_input({"--model"}, "it is no URL, and a model's name or tokenizer is for a server",
                    "Leave those out, or start the URL with http:// or https://.");
  }
  return open_builtin_model(options.model, options.engine);
}

RunOptions options_of_judge(const RunOptions& options) {
  RunOptions judge{.model = options.judge, .engine = options.engine};
  judge.engine.precision.reset();
  judge.engine.quantization = {};
  judge.engine.kv_cache.reset();
  judge.engine.adapter.clear();
  judge.engine.speculate.clear();
  if (std::exchange(judge.engine.team, nullptr)) judge.engine.tensor_parallel = 1;
  judge.engine.max_length.reset();
  judge.engine.cache_tokens.reset();
  judge.server = {.model_name = options.judge_name,
                  .concurrency = options.server.concurrency,
                  .timeout_seconds = options.server.timeout_seconds,
                  .retries = options.server.retries,
                  .key_variables = {"ASSAY_JUDGE_API_KEY", "OPENAI_API_KEY"}};
  return judge;
}

std::unique_ptr<LanguageModel> open_guarded_model(const RunOptions& options) {
  if (options.guard.policy.empty()) return open_model(options);
  std::shared_ptr<LanguageModel> model;
  const auto opened = [&] { return model ? model : model = open_model(options); };
  // The policy first, since its mistakes are found at no cost.
  auto policy = open_policy(options.guard.policy, options.guard.origin, options, opened);
  return guard::behind_rails(opened(), std::move(policy));
}

Cast::Cast(const RunOptions& options, const std::vector<Suite>& suites)
    : threads(std::min(options.engine.threads.value_or(SIZE_MAX), usable_cores())) {
  const auto first_that = [&](bool (Grading::*needs)() const) {
    return std::ranges::find_if(
        suites, [&](const Suite& suite) { return suite.grading && (*suite.grading.*needs)(); });
  };
  if (options.suite.outputs && !options.model.empty())
    throw bad_input({"--outputs"}, "these are scored with no model", "Leave out --model, or this.");
  if (options.suite.outputs && (options.suite.is_guarded || options.suite.attacks))
    throw bad_input({"--outputs"}, "rails and attacks need a model to ask",
                    "To check finished texts, use `assay guard check`.");
  if (first_that(&Grading::runs_code) != suites.end()) sandbox.emplace(options.sandbox);
  encoders = open_encoders(suites, options.engine);
  if (const auto judged = first_that(&Grading::needs_judge); judged != suites.end()) {
    if (options.judge.empty())
      throw bad_input({}, judged->name + " needs a judge",
                      "Add --judge with a Hugging Face id, a folder or a server's URL.");
    judge = open_model(options_of_judge(options));
    expect_it_to_chat(*judge);
  } else if ((!options.judge.empty() && options.guard.policy.empty()) || options.suite.against) {
    log_warning("no suite here has a judged metric, so --judge and --against change nothing");
  }
  if (!options.suite.outputs) model = open_guarded_model(options);
}

}  // namespace assay
