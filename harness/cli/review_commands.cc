#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/gate/publishing.h"
#include "harness/review/filled_sheets.h"
#include "harness/run/runner.h"
#include "reports/html/pages.h"
#include "reports/review/concord.h"
#include "reports/run/score_table.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSheetFile = "sheet.csv";
constexpr const char* kKeyFile = "key.json";

bool is_there(const fs::path& path) {
  std::error_code absent;
  return exists(path, absent);
}

// A comparison's folder stands for the runs that it compared.
std::vector<Run> read_runs_behind(const std::vector<std::string>& folders) {
  std::vector<Run> runs;
  for (const fs::path folder : folders) {
    if (!is_there(folder / "comparison.json")) {
      runs.push_back(read_run(folder));
      continue;
    }
    const Field comparison = read_json_file(folder / "comparison.json");
    runs.push_back(read_run(comparison.at("baseline").at("folder").text()));
    for (const Field& other : comparison.at("candidates").items())
      runs.push_back(read_run(other.at("folder").text()));
  }
  return runs;
}

std::vector<Run> read_runs_of(const SheetKey& key, const fs::path& file) {
  for (const std::string& folder : key.folders) {
    if (!is_there(folder))
      throw bad_input({file}, "its run " + folder + " is gone",
                      "Write where that is now under `runs` in this file.");
  }
  return read_runs_behind(key.folders);
}

fs::path folder_of_run(const fs::path& out, size_t number, size_t runs) {
  if (runs == 1) return out;
  return out / (number == 0 ? "baseline" : number == 1 ? "candidate" : fmt::format("candidate-{}", number));
}

void save_rated_run(const Run& run, const std::string& sheet) {
  RunFolder folder(run.folder, Value::Map{{"format", kRunFormat}, {"review", sheet}});
  folder.finish(run, run_page(run));
}

// An earlier import of the same sheet gives way, since the sheets hold all that it had. No other run does.
void expect_room_for(const fs::path& folder, const std::string& sheet) {
  if (!RunFolder::holds_a_run(folder)) return;
  if (!is_there(folder / "manifest.json") ||
      read_json_file(folder / "manifest.json").text_or("review", "") != sheet)
    throw bad_input({folder}, "this folder holds another run, which is to stay as it is",
                    "Choose a new --out for the rated copy.");
}

}  // namespace

void review_export_command(const RunOptions& options) {
  SheetOptions own{
      .criteria = options.review.criteria, .limit = options.suite.limit, .seed = options.suite.seed};
  if (!options.review.scale.empty()) own.scale.emplace(options.review.scale, Place{"--scale"});
  const std::vector<Run> runs = read_runs_behind(options.runs);
  const SheetKey key = draw_sheet(runs, own);

  const fs::path folder = options.out ? *options.out : new_run_folder("review");
  if (is_there(folder / kSheetFile) || is_there(folder / kKeyFile))
    throw bad_input({folder}, "it has a sheet or a key already, and ratings may depend on those",
                    "Choose another --out.");
  make_folders(folder);
  write_file_atomically(folder / kKeyFile, to_json(to_value(key), 2) + "\n");
  write_file_atomically(folder / kSheetFile, sheet_csv(key, runs));
  fmt::print("Give each rater a copy of {}. It has {} rows, to be marked {}{}.\nKeep {} from them.\n",
             (folder / kSheetFile).string(), with_commas(std::ssize(key.rows)), key.scale.hint(),
             key.is_of_preference ? " for the better output" : ", from worst to best",
             (folder / kKeyFile).string());
}

void review_import_command(const RunOptions& options) {
  fs::path key_file = options.review.key;
  if (key_file.empty()) key_file = fs::path(options.runs.front()).parent_path() / kKeyFile;
  if (is_there(key_file / kKeyFile)) key_file /= kKeyFile;
  if (!is_there(key_file))
    throw bad_input({key_file}, "there is no key here",
                    "Add --key with the key.json that was written with the sheet.");
  const SheetKey key = read_sheet_key(read_json_file(key_file));
  const std::vector<Rater> raters = read_filled_sheets(options.runs, key);
  std::vector<Run> runs = read_runs_of(key, key_file);
  const Concord concord = concord_of(key, raters, runs, options.review.metric);

  const fs::path out = options.out ? *options.out : new_run_folder("rated");
  const std::string sheet = key.rows.front().code;
  expect_room_for(out, sheet);
  for (size_t i = 0; i < runs.size(); ++i) expect_room_for(folder_of_run(out, i, runs.size()), sheet);
  for (size_t i = 0; i < runs.size(); ++i) {
    Run& run = runs[i];
    const std::vector<SuiteSummary> summaries = add_ratings(run, i, key, raters);
    if (options.no_text) remove_text(run);
    run.folder = folder_of_run(out, i, runs.size());
    save_rated_run(run, sheet);
    fmt::print("{} is {} with the ratings\n{}\n", run.folder, key.folders[i], score_table(summaries));
  }
  const Bulletin bulletin = bulletin_of(concord);
  write_file_atomically(out / "agreement.json", to_json(to_value(concord), 2) + "\n");
  write_report_beside_any_run(out, "agreement", bulletin_page(bulletin));
  fmt::print("{}", bulletin_text(bulletin));
}

}  // namespace assay
