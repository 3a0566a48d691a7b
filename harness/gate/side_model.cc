#include "harness/gate/side_model.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "harness/run/cast.h"
#include "reports/compare/changes.h"
#include "reports/run/lookup.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

RunOptions options_recorded(const Field& run, const Side& side) {
  RunOptions options = side.options;
  const Field model = run.at("model");
  const Field settings = run.at("settings");
  const auto revision = model.find("revision");
  options.model = model.at("name").text() + (revision ? "@" + revision->text() : "");
  std::vector<const char*> keys = {"precision", "tp", "max_length", "adapter", "speculate", "draft_tokens"};
  keys.insert(keys.end(), kQuantizationSettings.begin(), kQuantizationSettings.end());
  for (const char* key : keys) {
    if (const auto setting = settings.find(key)) apply_option(*setting, options);
  }
  const ModelIdentity now = open_model(options)->identity();
  if (Value(Value::Map(now.digests.begin(), now.digests.end())) != model.at("digests").value())
    throw model.error("its files have changed", "");
  return options;
}

}  // namespace

std::optional<RunOptions> model_of(const Side& side) {
  if (!side.options.model.empty()) return side.options;
  const fs::path file = fs::path(side.folder) / "run.json";
  if (std::error_code absent; side.folder.empty() || !exists(file, absent)) return std::nullopt;
  const Field run = read_json_file(file);
  if (at(run.value(), {"settings", "precision"}).is_null()) return std::nullopt;
  try {
    return options_recorded(run, side);
  } catch (const Error& error) {
    throw Error(error.fault(), {file}, "the model of this run cannot be measured again: " + error.problem(),
                fmt::format("Name it in the policy, as in `{}: {{run: FOLDER, model: MODEL}}`.", side.role));
  }
}

void claim_folder(const fs::path& folder, const Value& manifest, std::initializer_list<const char*> files) {
  const fs::path path = folder / "manifest.json";
  const std::string text = to_json(manifest, 2) + "\n";
  if (exists(path) && read_file(path) == text) return;
  make_folders(folder);
  for (const char* file : files) fs::remove(folder / file);
  write_file_atomically(path, text);
}

Value for_manifest(Value::Map description) {
  std::erase_if(description, [](const auto& member) { return member.first == "finished"; });
  return description;
}

}  // namespace assay
