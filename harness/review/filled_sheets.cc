#include "harness/review/filled_sheets.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/log.h"
#include "base/text.h"
#include "suites/data/cells.h"
#include "suites/data/table.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// Sheets often come back under the one name that they went out with, each in a folder.
std::string name_of(const std::string& file, const std::vector<std::string>& files) {
  const fs::path stem = fs::path(file).stem();
  const bool is_shared =
      std::ranges::count(files, stem, [](const fs::path& other) { return other.stem(); }) > 1;
  return is_shared ? file : stem.string();
}

class SheetReader {
 public:
  explicit SheetReader(const SheetKey& key) : key_(key) {
    for (size_t row = 0; row < key.rows.size(); ++row) rows_[key.rows[row].code] = row;
  }

  void read(const std::string& file, const std::string& usual_name) {
    const Table table = read_table(file);
    size_t ratings = 0;
    for (const Row& row : table.rows) ratings += read_row({row.fields, {file, row.line}}, usual_name);
    if (ratings == 0)
      throw bad_input({file}, "it has no ratings",
                      fmt::format("Fill in the column {}, and save the sheet as CSV.",
                                  excerpt(key_.heading_of(key_.criteria.front()))));
    if (const size_t all = key_.rows.size() * key_.criteria.size(); ratings < all)
      log_info(fmt::format("{}: {} of {} ratings are filled in", file, ratings, all));
  }

  std::vector<Rater> take() { return std::move(raters_); }

 private:
  Rater& rater_named(const std::string& name) {
    const auto known = std::ranges::find(raters_, name, &Rater::name);
    if (known != raters_.end()) return *known;
    return raters_.emplace_back(Rater{name,
                                      std::vector<Levels>(key_.criteria.size(), Levels(key_.rows.size())),
                                      std::vector<std::string>(key_.rows.size())});
  }

  size_t row_of(const Cells& cells) const {
    const Value* code = cells.find("code");
    if (code == nullptr)
      throw bad_input(cells.place(), "this row has ratings, but no code",
                      "Restore its first cell, or delete it.");
    const auto row = rows_.find(to_upper(strip(spelling(*code))));
    if (row == rows_.end())
      throw bad_input(cells.place(), "the key has no row " + excerpt(spelling(*code)),
                      "Give the --key that was written with this sheet.");
    return row->second;
  }

  const Value* rating_in(const Cells& cells, const std::string& criterion) const {
    const std::string heading = key_.heading_of(criterion);
    if (cells.column({heading, criterion}) == nullptr)
      throw bad_input({cells.place().file},
                      fmt::format("it has no column {} among {}", excerpt(heading), cells.names()),
                      "Restore the heading, or give the --key that was written with this sheet.");
    return cells.find({heading, criterion});
  }

  // Returns how many ratings it has.
  size_t read_row(const Cells& cells, const std::string& usual_name) {
    const Value* name = cells.find("rater");
    size_t ratings = 0;
    for (size_t criterion = 0; criterion < key_.criteria.size(); ++criterion) {
      const Value* cell = rating_in(cells, key_.criteria[criterion]);
      if (cell == nullptr) continue;
      const size_t row = row_of(cells);
      const std::optional<size_t> level = key_.scale.level_of(spelling(*cell));
      if (!level)
        throw bad_input(cells.place(),
                        fmt::format("{} is no rating of {}", excerpt(spelling(*cell)), key_.rows[row].code),
                        fmt::format("Write one of {}, or leave it blank.", key_.scale.hint()));
      Rater& rater = rater_named(name != nullptr ? std::string(strip(spelling(*name))) : usual_name);
      if (std::exchange(rater.levels[criterion][row], unblinded(key_, key_.rows[row], *level)))
        throw bad_input(cells.place(),
                        fmt::format("{} has rated {} before", excerpt(rater.name), key_.rows[row].code),
                        "Keep one of the two; or if they are two raters', name them in a column `rater`.");
      if (const Value* comment = cells.find("comment")) rater.comments[row] = spelling(*comment);
      ++ratings;
    }
    return ratings;
  }

  const SheetKey& key_;
  std::map<std::string, size_t> rows_;
  std::vector<Rater> raters_;
};

}  // namespace

std::vector<Rater> read_filled_sheets(const std::vector<std::string>& files, const SheetKey& key) {
  SheetReader reader(key);
  for (const std::string& file : files) reader.read(file, name_of(file, files));
  return reader.take();
}

}  // namespace assay
