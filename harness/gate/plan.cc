#include "harness/gate/plan.h"
#include "engine/hub/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "base/yaml.h"
#include "harness/cli/option_tables.h"
#include "reports/gate/timing_check.h"
#include "reports/run/text_table.h"
#include "suites/definition/catalog.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using enum OptionGroup;

// A load that does not say how many requests it has gets enough to bear this many slow ones by chance.
constexpr size_t kSparedRequests = 2;
constexpr size_t kLeastRequests = 24;

// Other flags describe the candidate. These say what is asked, and hold for both sides over all else.
constexpr auto kFlagsOfTheQuestions = std::to_array<std::string_view>(
    {"suite", "data", "limit", "judge", "judge-name", "against", "sandbox", "no-text", "counterfactual",
     "slice-by", "sentiment-model", "toxicity-model"});
// These hold for the baseline too unless it has its own, or the timings would be unfair.
constexpr auto kFlagsOfTheMachine =
    std::to_array<std::string_view>({"device", "threads", "isa", "concurrency", "timeout", "retries"});

bool is_model_at_hand(const std::string& name) {
  std::error_code absent;
  return is_server_url(name) || is_gguf_name(name) ||
         (fs::exists(fs::path(name) / "config.json", absent) &&
          !fs::exists(fs::path(name) / "run.json", absent));
}

// A run's folder, be it mistyped, starts with a folder that is there. A model's id does not.
bool is_model(const fs::path& folder, const std::string& name) {
  std::error_code absent;
  const fs::path first = *fs::path(name).begin();
  return is_model_at_hand(name) || !(fs::exists(first, absent) || fs::exists(folder / first, absent));
}

// Checks it now, so that its error names it as it was written.
Field checked(const fs::path& folder, const Field& setting, std::initializer_list<OptionGroup> groups) {
  RunOptions scratch;
  apply_option(setting, scratch, groups);
  return with_path_found(folder, setting);
}

void read_side(const fs::path& folder, const Field& field, Side& side) {
  if (!field.value().is_map()) {
    const std::string name = found_from(folder, field);
    if (is_model(folder, name)) {
      side.own.push_back(setting_at(field.place(), "model", name));
    } else {
      side.folder = name;
    }
    return;
  }
  for (const Field& setting : field.members()) {
    if (setting.key() == "run") {
      side.folder = found_from(folder, setting);
    } else if (setting.key() == "price_per_hour" || setting.key() == "price-per-hour") {
      side.own.push_back(setting);
    } else {
      side.own.push_back(checked(folder, setting,
                                 {model, engine, server, concurrency, prompt, sampling, OptionGroup::guard}));
    }
  }
}

// `starter`, `{suite: starter, shots: 5}` or `{starter: {shots: 5}}`.
void read_suite(const fs::path& folder, const Field& entry, GatePlan& plan, std::vector<std::string>& specs) {
  const auto add = [&](const Field& name, const Settings& settings) {
    const std::string& spec = specs.emplace_back(found_from(folder, name));
    for (const SuiteDefinition& definition : select_suites({spec}, name.place())) {
      const auto [known, is_new] = plan.by_suite.try_emplace(definition.name);
      if (!is_new && !(settings.empty() && known->second.empty()))
        throw name.error(excerpt(definition.name) + " is listed twice, and a suite has one set of options",
                         "Join its subsets in one entry, as in `mmlu:anatomy,mmlu:virology`.");
      for (const Field& setting : settings)
        known->second.push_back(checked(folder, setting, {suite, prompt, sampling}));
    }
  };
  if (!entry.value().is_map()) return add(entry, {});
  Settings members = entry.members();
  if (const auto name = entry.find("suite") ? entry.find("suite") : entry.find("name")) {
    std::erase_if(members, [&](const Field& member) { return member.key() == name->key(); });
    return add(*name, members);
  }
  for (const Field& member : members)
    add(setting_at(member.place(), "suite", member.key()),
        member.value().is_null() ? Settings() : member.members());
}

void read_suites(const fs::path& folder, const Field& suites, GatePlan& plan) {
  std::vector<std::string> specs;
  for (const Field& entry : suites.one_or_many()) read_suite(folder, entry, plan, specs);
  plan.shared.push_back(setting_at(suites.place(), "suite", Value::list_of(specs)));
}

void size_for_checks(Load& load, const Field& written, const Policy& policy) {
  if (load.finds_rate)
    throw written.error("a search for a rate cannot be checked", "Give this load a rate or a concurrency.");
  if (!written.find("requests")) load.requests = std::max(kLeastRequests, 8 * load.concurrency);
  for (const Check& check : policy.checks) {
    if (check.load != load.name) continue;
    if (!written.find("requests"))
      load.requests = std::max(load.requests, requests_for(check, load, policy.confidence, kSparedRequests));
    if (const size_t least = requests_for(check, load, policy.confidence); load.requests < least)
      log_warning(
          fmt::format("{}: {}: It cannot pass on {} requests, however steady they are. It needs at least {}.",
                      to_string(check.place), label(check.name()), load.requests, least));
  }
}

std::vector<Load> loads_to_apply(const fs::path& folder, const Field& by_name, const Policy& policy) {
  std::vector<Load> loads = read_loads(by_name);
  std::erase_if(loads, [&](const Load& load) {
    return std::ranges::count(policy.checks, load.name, &Check::load) == 0;
  });
  for (const Field& written : by_name.members()) {
    if (std::ranges::count(loads, written.key(), &Load::name) == 0)
      log_warning(fmt::format("{}: no check names the load {}, so it is not applied",
                              to_string(written.place()), excerpt(written.key())));
  }
  for (Load& load : loads) {
    const Field written = by_name.at(load.name);
    if (const auto prompts = written.find("prompts")) load.prompts = found_from(folder, *prompts);
    size_for_checks(load, written, policy);
  }
  return loads;
}

// `prose.txt` or `{text: prose.txt, windows: 4}`.
void read_fidelity_text(const fs::path& folder, const Field& field, GatePlan& plan) {
  if (field.value().is_map()) {
    field.allow_only({"text", "windows", "limit"});
    if (const auto windows = field.find("windows") ? field.find("windows") : field.find("limit"))
      plan.fidelity_windows = count_from(*windows, 2);
  }
  plan.fidelity.text = found_from(folder, field.value().is_map() ? field.at("text") : field);
}

void read_file_part(const Field& root, GatePlan& plan) {
  const fs::path folder = fs::path(plan.policy.file).parent_path();
  for (const char* key : kSharedSettings) {
    if (const auto setting = root.find(key)) plan.shared.push_back(checked(folder, *setting, {}));
  }
  for (Side* side : {&plan.baseline, &plan.candidate}) {
    if (const auto field = root.find(side->role)) read_side(folder, *field, *side);
  }
  if (const auto suites = root.find("suites")) read_suites(folder, *suites, plan);
  if (const auto loads = root.find("loads")) plan.loads = loads_to_apply(folder, *loads, plan.policy);
  if (const auto text = root.find("fidelity")) read_fidelity_text(folder, *text, plan);
}

// A flag cannot give a model's id for a side, since a mistyped folder would then be looked for on the
// network.
void replace_side(const std::string& name, Side& side) {
  if (name.empty()) return;
  side = {side.role};
  if (is_model_at_hand(name)) {
    side.own.push_back(setting_at({"--" + side.role}, "model", name));
  } else {
    side.folder = name;
  }
}

void add_flags(const GivenFlags& flags, GatePlan& plan) {
  for (const auto& [name, values] : flags) {
    // The seed is that of the canary's order alone.
    if (values.empty() || name == "seed") continue;
    const Field flag =
        setting_at({"--" + name}, name,
                   name == "suite" || name == "counterfactual" || name == "slice-by" ? Value::list_of(values)
                                                                                     : Value(values.back()));
    plan.candidate.own.push_back(flag);
    if (std::ranges::count(kFlagsOfTheQuestions, name) > 0) plan.baseline.own.push_back(flag);
    if (std::ranges::count(kFlagsOfTheMachine, name) > 0)
      plan.baseline.own.insert(plan.baseline.own.begin(), flag);
  }
}

bool is_absent(const Side& side) { return side.folder.empty() && side.options.model.empty(); }

// Where there are no runs to name, the sides are the logs.
void settle_logs(const Field& root, const RunOptions& given, const GivenFlags& flags, GatePlan& plan) {
  plan.logs = read_log_options(root, flags);
  DriftOptions& logs = plan.logs.drift;
  if (plan.policy.has_only(CheckKind::drift)) {
    if (!given.baseline.empty()) logs.baseline = given.baseline;
    if (!given.candidate.empty()) logs.candidate = given.candidate;
  }
  if (logs.baseline.empty() || logs.candidate.empty())
    throw bad_input({plan.policy.file}, "its checks of drift need two logs",
                    "Add `logs: {baseline: FILE, candidate: FILE}`.");
}

void expect_sides(const GatePlan& plan) {
  if (plan.policy.has_only(CheckKind::drift)) return;
  if (is_absent(plan.baseline) && !plan.stands_alone &&
      std::ranges::any_of(plan.policy.checks, &Check::needs_baseline))
    throw bad_input({}, "no baseline was given",
                    "Add --baseline with a run's folder, or name one in the policy.");
  if (is_absent(plan.candidate))
    throw bad_input(
        {}, "a gate takes one candidate",
        "Give either --candidate with a run's folder, or --model to run one now; or name one in the policy.");
}

}  // namespace

SuiteOptions GatePlan::suite_options(RunOptions options, const std::string& suite, const Side& side) const {
  apply_all(shared, options);
  if (const auto own = by_suite.find(suite); own != by_suite.end()) apply_all(own->second, options);
  apply_all(side.own, options);
  return options.suite;
}

RunOptions read_log_options(const Field& policy, const GivenFlags& flags) {
  const fs::path folder = fs::path(policy.place().file).parent_path();
  RunOptions options;
  if (const auto logs = policy.find("logs")) {
    logs->allow_only({"baseline", "candidate", "encoder", "false_alarms"});
    for (const Field& setting : logs->members()) {
      if (setting.key() == "baseline" || setting.key() == "candidate") {
        (setting.key() == "baseline" ? options.drift.baseline : options.drift.candidate) =
            found_from(folder, setting);
      } else {
        apply_option(with_path_found(folder, setting), options);
      }
    }
  }
  for (const auto& [name, values] : flags) {
    if (!values.empty()) apply_option(setting_at({"--" + name}, name, values.back()), options);
  }
  return options;
}

GatePlan read_gate_plan(const RunOptions& given, const GivenFlags& flags) {
  if (given.policy.empty())
    throw bad_input({}, "no policy was given", "Add --policy with a YAML file of checks.");
  if (!given.candidate.empty() && !given.model.empty())
    throw bad_input({}, "a gate takes one candidate",
                    "Give either --candidate with a run's folder, or --model to run one now.");
  const Field root = yaml_document(read_text_file(given.policy), given.policy);
  GatePlan plan{.policy = read_policy(root), .order_seed = given.suite.seed};
  read_file_part(root, plan);
  if (plan.policy.has(CheckKind::drift)) settle_logs(root, given, flags, plan);

  replace_side(given.baseline, plan.baseline);
  replace_side(given.candidate, plan.candidate);
  if (!given.model.empty()) plan.candidate.folder.clear();
  if (!given.fidelity.text.empty()) plan.fidelity = given.fidelity;
  const bool describes_candidate = !plan.candidate.own.empty();
  add_flags(flags, plan);
  for (Side* side : {&plan.baseline, &plan.candidate}) {
    apply_all(plan.shared, side->options);
    apply_all(side->own, side->options);
  }
  plan.names_a_model = describes_candidate || !plan.baseline.options.model.empty();
  // `candidate: {precision: int8}` is the baseline's model.
  if (describes_candidate && plan.candidate.folder.empty() && plan.candidate.options.model.empty())
    plan.candidate.options.model = plan.baseline.options.model;
  plan.stands_alone = is_absent(plan.baseline) && !plan.policy.has(CheckKind::fidelity) &&
                      std::ranges::none_of(plan.policy.checks, [](const Check& check) {
                        return check.is_relative() && check.kind != CheckKind::drift;
                      });
  expect_sides(plan);
  return plan;
}

}  // namespace assay
