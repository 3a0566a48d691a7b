#include "reports/run/run_folder.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/machine.h"
#include "base/text.h"
#include "base/thread_pool.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifest = "manifest.json";
constexpr const char* kJournal = "items.jsonl";
constexpr const char* kReport = "report.html";
constexpr const char* kRun = "run.json";

bool has_content(const fs::path& path) {
  std::error_code absent;
  return fs::file_size(path, absent) > 0 && !absent;
}

std::string shown(const Value* value) {
  if (value == nullptr || value->is_null()) return "not set";
  return value->is_map() ? "set" : excerpt(value->is_text() ? value->text() : to_json(*value));
}

void list_differences(const std::string& key, const Value* before, const Value* now,
                      std::vector<std::string>& found) {
  if (before != nullptr && now != nullptr && *before == *now) return;
  if (before == nullptr || now == nullptr || !before->is_map() || !now->is_map()) {
    found.push_back(fmt::format("{} was {}, and is now {}", key, shown(before), shown(now)));
    return;
  }
  const std::string prefix = key.empty() ? "" : key + ".";
  for (const auto& [name, value] : before->map())
    list_differences(prefix + name, &value, now->find(name), found);
  for (const auto& [name, value] : now->map()) {
    if (before->find(name) == nullptr) list_differences(prefix + name, nullptr, &value, found);
  }
}

void expect_same_manifest(const Field& before, const Value& manifest) {
  const std::vector<std::string> differences = differences_between(before.value(), manifest);
  if (differences.empty()) return;
  throw bad_input({before.place().file},
                  "this folder holds a run with another model or setting:\n  " + join(differences, "\n  "),
                  "Repeat its own command to continue it, or choose another --out.");
}

std::string line_of(const ItemRecord& item) { return to_json(to_value(item)) + "\n"; }

}  // namespace

std::vector<std::string> differences_between(const Value& before, const Value& now) {
  std::vector<std::string> found;
  list_differences("", &before, &now, found);
  return found;
}

std::vector<ItemRecord> read_journal(std::string_view text, const fs::path& path) {
  std::vector<std::string> lines = split(text, '\n');
  std::vector<ItemRecord> items(lines.size());
  ThreadPool(usable_cores()).for_each(lines.size(), [&](size_t i, size_t /*worker*/) {
    if (strip(lines[i]).empty()) return;
    try {
      items[i] = read_item_record(json_document(std::move(lines[i]), {path, static_cast<int>(i + 1)}));
    } catch (const Error& error) {
      throw bad_input(error.place(), error.problem(),
                      "Delete that line and repeat the run's command; its item will be redone.");
    }
  });
  std::erase_if(items, [](const ItemRecord& item) { return item.id.empty(); });
  return items;
}

bool RunFolder::holds_a_run(const fs::path& path) {
  return has_content(path / kManifest) || has_content(path / kJournal) || has_content(path / kRun);
}

Field RunFolder::read_manifest(const fs::path& path) {
  Field manifest = read_json_file(path / kManifest);
  expect_known_format(manifest);
  return manifest;
}

RunFolder::RunFolder(fs::path path, const Value& manifest) : path_(std::move(path)) {
  make_folders(path_);
  // The other files are replaced whole at times, which would shed a lock on them.
  lock_ = std::make_unique<AppendFile>(path_ / ".lock");
  if (!lock_->try_lock()) {
    throw bad_input({path_}, "another run is writing to this folder",
                    "Wait for it, or choose another --out.");
  }
  if (has_content(path_ / kManifest)) {
    expect_same_manifest(read_manifest(path_), manifest);
  } else if (holds_a_run(path_)) {
    throw bad_input(
        {path_}, fmt::format("this folder holds results but no {}, so they cannot be continued", kManifest),
        "Choose another --out.");
  } else {
    write_file_atomically(path_ / kManifest, to_json(manifest, 2) + "\n");
  }
  remove_drafts(path_, {kManifest, kJournal, kReport, kRun});
  journal_ = std::make_unique<AppendFile>(path_ / kJournal);
}

std::vector<ItemRecord> RunFolder::recover() {
  const fs::path path = path_ / kJournal;
  std::string journal = read_file(path);
  journal.resize(journal.rfind('\n') + 1);  // npos + 1 is 0
  std::vector<ItemRecord> items = read_journal(journal, path);
  journal_->truncate(journal.size());
  return items;
}

void RunFolder::append(std::span<const ItemRecord> items) {
  if (items.empty()) return;
  // An earlier attempt may have ended with failed items. Its scores must not outlast their repair.
  fs::remove(path_ / kRun);
  std::string lines;
  for (const ItemRecord& item : items) lines += lines_[{item.suite, item.id}] = line_of(item);
  journal_->append(lines);
  journal_->sync();
}

bool RunFolder::finished() const { return has_content(path_ / kRun); }

void RunFolder::finish(const Run& run, std::string_view report) {
  std::string lines;
  for (const SuiteRun& suite : run.suites) {
    for (const ItemRecord& item : suite.items) {
      const auto known = lines_.find({item.suite, item.id});
      lines += known == lines_.end() ? line_of(item) : known->second;
    }
  }
  write_file_atomically(path_ / kJournal, lines);
  write_file_atomically(path_ / kReport, report);
  write_file_atomically(path_ / kRun, to_json(run.description, 2) + "\n");
}

}  // namespace assay
