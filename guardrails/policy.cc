#include "guardrails/policy.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "base/yaml.h"
#include "guardrails/cases.h"
#include "guardrails/nemo/import.h"
#include "guardrails/rail_reader.h"

namespace assay {
// guardrails/builtin/*.yaml, compiled in.
std::span<const EmbeddedFile> builtin_policy_files();
}  // namespace assay

namespace assay::guard {
namespace {

namespace fs = std::filesystem;

struct Source {
  std::string key;  // the same by whatever path it is reached
  Field root;
};

Source open_source(const std::string& name, const fs::path& folder, const Place& origin) {
  std::vector<std::string> builtin;
  for (const EmbeddedFile& file : builtin_policy_files()) {
    if (builtin.emplace_back(fs::path(file.name).stem()) == name)
      return {name, yaml_document(std::string(file.content), std::string(file.name))};
  }
  const fs::path path = folder / name;
  std::error_code absent;
  if (!exists(path, absent)) {
    throw bad_input(
        origin, "there is no policy " + excerpt(path.string()),
        suggest(name, builtin) + " Or give the path of a YAML file or of a NeMo Guardrails folder.");
  }
  const std::string key = weakly_canonical(path, absent);
  if (is_directory(path)) return {key, field_at({path / "config.yml"}, import_nemo(path))};
  return {key, yaml_document(read_text_file(path), path)};
}

class Loader {
 public:
  explicit Loader(const ModelOpener& models) : rails_(models) {}

  // What it includes comes first, and its own settings then hold over theirs.
  void read(const std::string& name, const fs::path& folder, const Place& origin) {
    const auto [key, root] = open_source(name, folder, origin);
    if (open_.contains(key))
      throw bad_input(origin, excerpt(name) + " includes itself", "Remove this include.");
    if (!read_.insert(key).second) return;
    open_.insert(key);
    root.allow_only({"description", "include", "detectors", "input", "retrieval", "output", "message",
                     "max_bytes", "check_system", "tests"});
    const std::vector<Field> tests = entries(root, "tests");
    for (const Field& test : tests) read_test(test);
    for (const Field& include : entries(root, "include"))
      read(include.text(), fs::path(include.place().file).parent_path(), include.place());
    if (const auto detectors = root.find("detectors")) {
      for (const Field& detector : detectors->members()) rails_.define(detector);
    }
    for (size_t stage = 0; stage < kStageNames.size(); ++stage) {
      std::vector<Rail>& rails = policy_.by_stage[stage];
      for (const Field& entry : entries(root, kStageNames[stage]))
        rails.push_back(rails_.read(entry, static_cast<Stage>(stage), rails));
    }
    policy_.message = root.text_or("message", policy_.message);
    policy_.checks_system = root.boolean_or("check_system", policy_.checks_system);
    if (const auto most = root.find("max_bytes")) policy_.max_bytes = most->count_between(1, 1 << 28);
    policy_.tests = tests;
    documents_.push_back(without_remarks(root.value().map()));
    open_.erase(key);
  }

  Policy finish(const std::string& name) {
    if (std::ranges::all_of(policy_.by_stage, &std::vector<Rail>::empty))
      throw bad_input({name}, "this policy has no rail", "List some under `input`, `retrieval` or `output`.");
    policy_.name = name;
    policy_.digest = sha256(to_json(Value::List{documents_, rails_.identities()}));
    return std::move(policy_);
  }

 private:
  static std::vector<Field> entries(const Field& root, std::string_view key) {
    const auto list = root.find(key);
    return list ? list->one_or_many() : std::vector<Field>();
  }

  static Value without_remarks(Value::Map document) {
    std::erase_if(document, [](const auto& member) {
      return member.first == "tests" || member.first == "description";
    });
    return document;
  }

  RailReader rails_;
  Policy policy_;
  Value::List documents_;
  std::set<std::string> read_;
  std::set<std::string> open_;
};

}  // namespace

Policy load_policy(const std::string& name, const Place& origin, const ModelOpener& models) {
  Loader loader(models);
  loader.read(name, "", origin);
  return loader.finish(name);
}

std::vector<std::string> buffering_notices(const Policy& policy) {
  std::vector<std::string> notices;
  for (const Rail& rail : policy.rails(Stage::output)) {
    if (!rail.reach())
      notices.push_back(
          fmt::format("{}: the rail {} needs the whole reply, so a streamed one is buffered until it ends",
                      to_string(rail.place), excerpt(rail.name)));
  }
  return notices;
}

}  // namespace assay::guard
