#include "harness/gate/candidate.h"

#include <algorithm>

#include "base/text.h"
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

}  // namespace

std::vector<Suite> suites_like(const Run& baseline, const Policy& policy, RunOptions& options) {
  const Field description(baseline.description, baseline.folder + "/run.json");
  adopt_settings(description.at("settings"), options);
  std::vector<Suite> suites;
  for (SuiteDefinition& definition : select_suites(options.suites, options.suites_origin)) {
    const std::string name =
        definition.name +
        (options.suite.generated_choices && has_choices(definition.type) ? "_generated" : "");
    if (baseline.find_suite(name) == nullptr || std::ranges::count(policy.checks, name, &Check::suite) == 0)
      continue;
    const Field entry = description.at("suites").at(name);
    SuiteOptions own = options.suite;
    own.shots = entry.at("shots").integer_from(0);
    if (const auto generation = entry.find("generation"))
      own.generation = read_generation(*generation).settings;
    if (entry.find("judged")) adopt_judge(description.at("judge"), options);
    suites.push_back(load_suite(std::move(definition), own));
  }
  return suites;
}

}  // namespace assay
