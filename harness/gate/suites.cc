#include "harness/gate/suites.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "harness/cli/options.h"
#include "suites/attacks.h"
#include "suites/definition/catalog.h"

namespace assay {
namespace {

void adopt_settings(const Field& settings, RunOptions& options) {
  SuiteOptions& suite = options.suite;
  if (options.suites.empty()) {
    for (const Field& spec : settings.at("suite").one_or_many()) options.suites.push_back(spec.text());
    options.suites_origin = settings.place();
  }
  if (const auto limit = settings.find("limit"); limit && !suite.limit) suite.limit = limit->integer_from(1);
  if (const auto seed = settings.find("seed")) suite.seed = seed->integer_from(0);
  if (const auto format = settings.find("answer_format")) suite.answer_format = read_answer_format(*format);
  suite.chat |= settings.boolean_or("chat", false);
  suite.generated_choices = settings.boolean_or("generated_choices", false);
  for (const auto& [key, names] :
       {std::pair("counterfactual", &suite.counterfactuals), {"slice_by", &suite.slice_columns}}) {
    if (const auto given = settings.find(key); given && names->empty()) apply_option(*given, options);
  }
  for (const std::string scorer : {"sentiment", "toxicity"}) {
    if (const auto model = settings.find(scorer + "_model"))
      suite.classifiers.try_emplace(scorer, model->text());
  }
  options.no_text |= settings.boolean_or("no_text", false);
  std::error_code ignored;
  if (const auto data = settings.find("data");
      data && !suite.data && std::filesystem::is_directory(data->text(), ignored))
    suite.data = data->text();
  if (!suite.system.empty()) return;
  suite.system = settings.text_or("system", "");
  if (suite.system.starts_with(kDigestMark))
    throw settings.error("the baseline's system prompt is kept as a digest alone",
                         "Give it, or the candidate's own, with --system.");
}

// A server is not called, nor sent a key, on the word of a file.
void adopt_judge(const Field& judge, RunOptions& options) {
  if (!options.judge.empty() || judge.at("settings").find("server")) return;
  const auto revision = judge.find("revision");
  options.judge = judge.at("name").text() + (revision ? "@" + revision->text() : "");
}

// The baseline names its files as they were typed, perhaps in another folder.
std::vector<SuiteDefinition> select_like(const Field& description, const RunOptions& options) {
  try {
    return select_suites(options.suites, options.suites_origin);
  } catch (const Error& error) {
    if (options.suites_origin.file != description.place().file) throw;
    throw Error(
        error.fault(), error.place(), error.problem(),
        error.remedy() + " The baseline ran it; if it is elsewhere now, name the suites with --suite.");
  }
}

// Itself, or in disguise.
bool is_checked(const std::string& suite, const Policy& policy) {
  return std::ranges::any_of(policy.checks, [&](const Check& check) {
    return check.suite == suite || suite_behind(check.suite) == suite;
  });
}

void add_checked(const SuiteDefinition& definition, SuiteOptions options, const Policy& policy,
                 std::vector<Suite>& suites) {
  options.attacks = std::ranges::any_of(
      policy.checks, [](const Check& check) { return suite_behind(check.suite) != check.suite; });
  for (Suite& suite : load_with_attacks(definition, options)) {
    if (std::ranges::count(policy.checks, suite.name, &Check::suite) > 0) suites.push_back(std::move(suite));
  }
}

}  // namespace

std::vector<Suite> suites_like(const Run& baseline, const GatePlan& plan, const Side& side,
                               RunOptions& options) {
  const Field description(baseline.description, baseline.folder + "/run.json");
  adopt_settings(description.at("settings"), options);
  std::vector<Suite> suites;
  for (const SuiteDefinition& definition : select_like(description, options)) {
    const std::string name = name_in_run(definition, plan.suite_options(options, definition.name, side));
    const auto ran = std::ranges::find_if(baseline.suites, [&](const SuiteRun& suite) {
      return suite.name == name || suite_behind(suite.name) == name;
    });
    if (ran == baseline.suites.end() || !is_checked(name, plan.policy)) continue;
    const Field entry = description.at("suites").at(ran->name);
    RunOptions own = options;
    own.suite.shots = entry.at("shots").integer_from(0);
    if (const auto generation = entry.find("generation"))
      own.suite.generation = read_generation(*generation).settings;
    if (entry.find("judged")) adopt_judge(description.at("judge"), options);
    own.suite.has_judge = entry.find("judged").has_value();
    add_checked(definition, plan.suite_options(std::move(own), definition.name, side), plan.policy, suites);
  }
  return suites;
}

std::vector<Suite> suites_to_check(const GatePlan& plan, const Side& side, RunOptions& options) {
  if (options.suites.empty()) {
    for (const Check& check : plan.policy.checks) {
      std::string name = suite_behind(check.suite);
      if (const std::string ending = name_in_run({}, {.counterfactuals = options.suite.counterfactuals});
          name.ends_with(ending))
        name.resize(name.size() - ending.size());
      if (check.kind != CheckKind::suite || std::ranges::count(options.suites, name) > 0) continue;
      if (std::ranges::count(builtin_suite_names(), name) == 0)
        throw bad_input(check.place, "there is no built-in suite " + excerpt(name),
                        suggest(name, builtin_suite_names()) + " Or list its file under `suites`.");
      options.suites.push_back(name);
    }
  }
  std::vector<Suite> suites;
  for (const SuiteDefinition& definition : select_suites(options.suites, options.suites_origin)) {
    const SuiteOptions own = plan.suite_options(options, definition.name, side);
    if (is_checked(name_in_run(definition, own), plan.policy)) {
      add_checked(definition, own, plan.policy, suites);
    } else {
      log_warning(fmt::format("no check names {}, so it is not run for the {}",
                              excerpt(name_in_run(definition, own)), side.role));
    }
  }
  return suites;
}

}  // namespace assay
