#include "harness/sweep/matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "harness/cli/option_tables.h"
#include "harness/sweep/axes.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

constexpr std::array kOwnKeys = {"models",   "precisions", "devices", "tp",       "loads",    "suites",
                                 "fidelity", "prices",     "policy",  "baseline", "cost-load"};

// Flags, as a file or the command line gives them for the whole sweep.
struct Settings {
  std::vector<Field> of_models;
  std::vector<Field> of_suites;

  // Where that flag goes. Null if it is no flag that a whole sweep can have: those are axes, or not for it.
  std::vector<Field>* list_for(std::string_view name) {
    using enum OptionGroup;
    const auto option = std::ranges::find(all_options(), name, [](const Option& each) { return each.name; });
    const std::array not_shared = {"precision", "device",     "tp",       "suite",
                                   "outputs",   "model-name", "tokenizer"};
    if (option == all_options().end() || std::ranges::count(not_shared, name) > 0) return nullptr;
    if (option->group == engine || option->group == server) return &of_models;
    return std::ranges::count(std::array{suite, prompt, sampling, run, text}, option->group) > 0 ? &of_suites
                                                                                                 : nullptr;
  }
};

Settings settings_in(const Field& root) {
  Settings settings;
  for (const Field& member : root.members()) {
    std::string name = member.key();
    std::ranges::replace(name, '_', '-');
    if (std::ranges::count(kOwnKeys, name) > 0) continue;
    std::vector<Field>* list = settings.list_for(name);
    if (list == nullptr) {
      throw member.error(
          "unknown key " + member.name(),
          suggest(name, {kOwnKeys.begin(), kOwnKeys.end()}) +
              " Flags of `assay run` that every cell shares, such as `threads`, are keys too.");
    }
    list->push_back(member);
  }
  return settings;
}

Settings settings_in(const GivenFlags& flags) {
  Settings settings;
  for (const auto& [name, values] : flags) {
    if (std::vector<Field>* list = settings.list_for(name); list != nullptr && !values.empty())
      list->push_back(setting_of(name, Field(values.back(), "--" + name)));
  }
  return settings;
}

void apply_all(const std::vector<Field>& settings, RunOptions& options) {
  for (const Field& setting : settings) apply_option(setting, options);
}

SuiteSetup read_suite(const Field& entry, const Settings& shared, const Settings& overrides) {
  using enum OptionGroup;
  SuiteSetup setup;
  apply_option(setting_of("suite", entry.value().is_map() ? entry.at("suite") : entry), setup.options);
  if (setup.options.suites.size() != 1)
    throw entry.error("an entry is one suite", "Give each its own entry.");
  std::vector<Field> settings = shared.of_suites;
  for (const Field& member : entry.value().is_map() ? entry.members() : std::vector<Field>()) {
    if (member.key() == "suite") continue;
    apply_option(member, setup.options, {suite, prompt, sampling});  // to refuse any other
    settings.push_back(member);
  }
  settings.insert(settings.end(), overrides.of_suites.begin(), overrides.of_suites.end());
  apply_all(settings, setup.options);
  for (const Field& setting : settings) note_flag(setting, setup.flags);
  return setup;
}

// A map by name, as in a policy; or a list, whose entries may have a `name`.
std::vector<Load> loads_in(const Field& root) {
  const auto given = root.find("loads");
  if (given && given->value().is_map()) return read_loads(*given);
  std::vector<Load> loads;
  for (size_t number = 1; const Field& entry : entries_of(root, "loads")) {
    const std::string name = entry.text_or("name", fmt::format("load{}", number++));
    if (std::ranges::count(loads, name, &Load::name) > 0)
      throw entry.error("two loads are named " + excerpt(name), "Rename one.");
    LoadSettings settings;
    for (const Field& member : entry.members()) {
      if (member.key() != "name") settings.set(member, member.one_or_many());
    }
    for (Load& load : settings.loads(entry.place())) loads.emplace_back(std::move(load)).name = name;
  }
  return loads;
}

void read_fidelity_settings(const Field& given, SweepMatrix& matrix) {
  const bool is_map = given.value().is_map();
  matrix.fidelity.text = path_from(is_map ? given.at("text") : given);
  if (!is_map) return;
  given.allow_only({"text", "limit", "scan", "reference"});
  if (const auto limit = given.find("limit")) matrix.fidelity_windows = count_from(*limit, 1);
  matrix.fidelity.scans_layers = given.boolean_or("scan", false);
  if (const auto reference = given.find("reference")) matrix.fidelity.reference = path_from(*reference);
}

std::optional<Field> policy_in(const Field& root, const GivenFlags& flags) {
  const auto flag = flags.find("policy");
  if (flag != flags.end() && !flag->second.empty()) return read_policy_file(flag->second.back());
  const auto given = root.find("policy");
  return !given || given->value().is_map() ? given : read_policy_file(path_from(*given));
}

std::string load_named_by(const Field& name, const std::vector<Load>& loads) {
  std::vector<std::string> names;
  for (const Load& load : loads) {
    if (std::ranges::count(names, load.name) == 0) names.push_back(load.name);
  }
  return names[name.one_of(names)];
}

}  // namespace

Field read_policy_file(const std::string& file) { return yaml_document(read_text_file(file), file); }

Policy adopt_policy(const Field& policy, Sweep& sweep) {
  sweep.policy = Value::Map{{"confidence", at(policy.value(), {"confidence"})},
                            {"checks", at(policy.value(), {"checks"})}};
  sweep.policy_file = policy.place().file;
  return read_policy(policy);
}

SweepMatrix read_matrix(const Field& root, const GivenFlags& flags) {
  const Settings shared = settings_in(root);
  const Settings overrides = settings_in(flags);
  SweepMatrix matrix{.sweep = {.files = {root.place().file}}};
  // Not in the braces: if it threw there, GCC 12.2 would destroy `sweep` twice.
  matrix.loads = loads_in(root);
  add_cells(matrix, root, shared.of_models, overrides.of_models);
  for (CellSetup& setup : matrix.setups) {
    apply_all(shared.of_suites, setup.options);
    apply_all(overrides.of_suites, setup.options);
  }
  for (const Field& entry : entries_of(root, "suites"))
    matrix.suites.push_back(read_suite(entry, shared, overrides));
  if (const auto fidelity = root.find("fidelity")) read_fidelity_settings(*fidelity, matrix);
  if (matrix.suites.empty() && matrix.loads.empty() && matrix.fidelity.text.empty())
    throw bad_input({root.place().file}, "there is nothing to measure",
                    "Add `suites`, `loads` or `fidelity`.");

  if (const auto policy = policy_in(root, flags)) matrix.policy = adopt_policy(*policy, matrix.sweep);
  for (const char* key : {"cost_load", "cost-load"}) {
    if (const auto name = root.find(key)) matrix.sweep.cost_load = load_named_by(*name, matrix.loads);
  }
  return matrix;
}

}  // namespace assay
