#include "harness/sweep/cell_record.h"

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "reports/run/lookup.h"
#include "reports/run/run_folder.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFile = "cell.json";

}  // namespace

CellRecord::CellRecord(fs::path folder, Value wanted)
    : folder_(std::move(folder)), wanted_(std::move(wanted)) {
  if (std::error_code absent; !fs::exists(folder_ / kFile, absent)) return;
  const Field record = read_json_file(folder_ / kFile);
  expect_known_format(record);
  for (const Field& part : record.at("made_with").members())
    made_with_.emplace_back(part.key(), part.value());
  for (const Field& stage : record.at("finished").items()) {
    // Deleting a stage's file has it measured again.
    if (std::error_code absent; fs::exists(folder_ / (stage.text() + ".json"), absent))
      finished_.push_back(stage.text());
  }
  if (!finished_.empty()) model_digests_ = at(record.value(), {"model_digests"});
}

bool CellRecord::has_results(Stage stage) const {
  return std::ranges::count(finished_, name_of(stage)) > 0 ||
         (stage == Stage::run && RunFolder::holds_a_run(folder_));
}

std::vector<std::string> CellRecord::conflicts() const {
  std::vector<std::string> found;
  if (std::ranges::none_of(kStages, [&](Stage stage) { return has_results(stage); })) return found;
  found = differences_between(at(made_with_, {"cell"}), at(wanted_, {"cell"}));
  for (const Stage stage : kStages) {
    const Value before = at(made_with_, {name_of(stage)});
    if (!has_results(stage) || !before.is_map()) continue;
    Value::Map now;
    for (const auto& [name, value] : before.map())
      now.emplace_back(name, at(wanted_, {name_of(stage), name}));
    std::ranges::move(differences_between(before, now), std::back_inserter(found));
  }
  return found;
}

bool CellRecord::is_finished(Stage stage) const {
  const std::string name = name_of(stage);
  return std::ranges::count(finished_, name) > 0 && at(made_with_, {name}) == at(wanted_, {name});
}

void CellRecord::begin(Stage stage) {
  const std::string name = name_of(stage);
  make_folders(folder_);
  if (stage == Stage::run && at(made_with_, {name}) != at(wanted_, {name})) {
    for (const char* file : {"run.json", "items.jsonl", "manifest.json"}) fs::remove(folder_ / file);
  }
  std::erase(finished_, name);
  set_member(made_with_, "cell", at(wanted_, {"cell"}));
  set_member(made_with_, name, at(wanted_, {name}));
  save();
}

void CellRecord::finish(Stage stage, Value model_digests) {
  finished_.push_back(name_of(stage));
  model_digests_ = std::move(model_digests);
  save();
}

void CellRecord::save() const {
  const Value record = Value::Map{{"format", kRunFormat},
                                  {"finished", Value::list_of(finished_)},
                                  {"model_digests", model_digests_},
                                  {"made_with", made_with_}};
  write_file_atomically(folder_ / kFile, to_json(record, 2) + "\n");
}

}  // namespace assay
