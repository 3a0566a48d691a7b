#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "reports/run/run.h"

namespace assay {

// The items of a journal's whole lines, in their order.
std::vector<ItemRecord> read_journal(std::string_view text, const std::filesystem::path& path);

// "settings.tp was '1', and is now '2'", for each key in which two manifests differ.
std::vector<std::string> differences_between(const Value& before, const Value& now);

// A run's files while it is being written:
//   manifest.json  what the results depend on, written first, so that nothing else can be mixed in later
//   items.jsonl    the journal, a line as each item finishes
//   run.json       written last; a folder without it is an unfinished run
class RunFolder {
 public:
  static bool holds_a_run(const std::filesystem::path& path);
  static Field read_manifest(const std::filesystem::path& path);

  // Starts a run, or continues the one that is there if it has the same manifest. No other process can open
  // the folder while this object lives.
  RunFolder(std::filesystem::path path, const Value& manifest);

  // What earlier attempts finished. A last line that was cut off by a kill is dropped.
  std::vector<ItemRecord> recover();

  // On the disk when this returns.
  void append(std::span<const ItemRecord> items);

  bool finished() const;

  // Puts the journal in the suites' own order, so that equal runs have equal files, and writes the report and
  // run.json.
  void finish(const Run& run, std::string_view report);

 private:
  std::filesystem::path path_;
  std::unique_ptr<AppendFile> lock_;
  std::unique_ptr<AppendFile> journal_;
  std::map<std::pair<std::string, std::string>, std::string>
      lines_;  // as appended, by suite and id; they are slow to make
};

}  // namespace assay
