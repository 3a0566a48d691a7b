#include "suites/definition/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "suites/definition/plain_file.h"

namespace assay {

// suites/builtin/*.yaml, compiled in.
std::span<const EmbeddedFile> builtin_suite_files();

namespace {

namespace fs = std::filesystem;

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// With the subset that lm-eval's name has, as in mmlu_anatomy.
std::vector<std::string> names_to_suggest(const std::string& given) {
  std::vector<std::string> names = builtin_suite_names();
  const std::string stem = given.substr(0, given.find('_'));
  if (stem == given || std::ranges::count(names, stem) == 0) return names;
  const std::string subset = given.substr(stem.size() + 1);
  if (std::ranges::count(subset_names(select_suites({stem}, {}).front()), subset) > 0)
    names.push_back(stem + ":" + subset);
  return names;
}

SuiteDefinition open_suite(const std::string& name, const Place& origin) {
  for (const EmbeddedFile& file : builtin_suite_files()) {
    if (file.name == name + ".yaml") return parse_suite(std::string(file.content), std::string(file.name));
  }
  const fs::path path = name;
  const std::string ending = to_lower(path.extension().string());
  if (ending == ".yaml" || ending == ".yml") {
    SuiteDefinition suite = parse_suite(read_text_file(path), name);
    suite.folder = path.parent_path();
    return suite;
  }
  if (is_file(name) || is_data_file(path)) return suite_of_plain_file(path);
  throw bad_input(
      origin, "there is no suite " + excerpt(name),
      suggest(name, names_to_suggest(name)) + " Or give the path of a suite's YAML file or a data file.");
}

std::vector<std::string> subsets_picked_by(const std::string& wanted, const SuiteDefinition& suite,
                                           const Place& origin) {
  std::vector<std::string> picked;
  for (const Subset& subset : suite.subsets) {
    if (wanted.empty()) picked.push_back(subset.name);
    for (const auto& [variable, value] : subset.variables.map()) {
      if (value == Value(wanted)) picked.push_back(subset.name);
    }
  }
  if (!picked.empty()) return picked;
  const std::vector<std::string> known = subset_names(suite);
  throw bad_input(
      origin, fmt::format("{} has no subset {}", suite.name, excerpt(wanted)),
      known.empty() ? "It has none at all: leave out the colon and what follows." : suggest(wanted, known));
}

// A file's own name may hold a comma or a colon.
std::vector<std::pair<std::string, std::string>> names_and_subsets(const std::vector<std::string>& specs) {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const std::string& spec : specs) {
    for (const std::string& part : is_file(spec) ? std::vector{spec} : split(spec, ',')) {
      const std::string entry(strip(part));
      const size_t colon = is_file(entry) ? std::string::npos : entry.rfind(':');
      entries.emplace_back(entry.substr(0, colon), colon == std::string::npos ? "" : entry.substr(colon + 1));
    }
  }
  return entries;
}

}  // namespace

std::vector<std::string> builtin_suite_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : builtin_suite_files()) names.push_back(fs::path(file.name).stem());
  return names;
}

std::vector<std::string> subset_names(const SuiteDefinition& suite) {
  std::set<std::string> names;
  for (const Subset& subset : suite.subsets) {
    for (const auto& [variable, value] : subset.variables.map()) {
      if (value.is_text()) names.insert(value.text());
    }
  }
  return {names.begin(), names.end()};
}

std::vector<SuiteDefinition> select_suites(const std::vector<std::string>& specs, const Place& origin) {
  std::vector<SuiteDefinition> suites;
  std::map<std::string, size_t> opened;
  std::map<std::string, std::set<std::string>> picked;  // by suite
  for (const auto& [name, subset] : names_and_subsets(specs)) {
    const auto [entry, is_new] = opened.try_emplace(name, suites.size());
    if (is_new) suites.push_back(open_suite(name, origin));
    const SuiteDefinition& suite = suites[entry->second];
    if (is_new && picked.contains(suite.name)) {
      throw bad_input(origin, "two suites are both called " + excerpt(suite.name),
                      "Rename one of the files, or give one another 'name'.");
    }
    for (const std::string& pick : subsets_picked_by(subset, suite, origin)) picked[suite.name].insert(pick);
  }
  for (SuiteDefinition& suite : suites) {
    std::erase_if(suite.subsets,
                  [&](const Subset& subset) { return !picked[suite.name].contains(subset.name); });
  }
  return suites;
}

}  // namespace assay
