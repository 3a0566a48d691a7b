#include "suites/definition/data_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "base/net/download.h"
#include "base/text.h"
#include "suites/definition/reshape.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

Table read_inline_rows(const Field& field) {
  Table table{field.place().file, sha256(to_json(field.value())), 0};
  for (const Field& row : field.items()) {
    if (!row.value().is_map()) throw row.error("a row is not a map", "Write it as {column: value, ...}.");
    table.rows.push_back({row.value(), row.place().line});
  }
  if (table.rows.empty()) throw field.error("there are no rows", "Add at least one.");
  return table;
}

DataSource read_source(const Field& field) {
  DataSource source{field.place()};
  if (!field.value().is_map()) {
    source.files.emplace_back(field);
    return source;
  }
  field.allow_only({"file", "rows", "columns", "rows_key", "by_line", "unnest", "where", "derive", "url",
                    "sha256", "row_count", "levels", "interleave"});
  if (const auto rows = field.find("rows")) {
    source.rows = read_inline_rows(*rows);
  } else {
    for (const Field& file : field.at("file").one_or_many()) source.files.emplace_back(file);
  }
  if (const auto columns = field.find("columns")) {
    for (const Field& column : columns->items()) source.reading.columns.push_back(column.text());
  }
  if (const auto levels = field.find("levels")) {
    for (const Field& level : levels->one_or_many()) source.reading.levels.push_back(level.text());
  }
  source.interleaved = field.text_or("interleave", "");
  source.reading.rows_key = field.text_or("rows_key", "");
  source.reading.by_line = field.boolean_or("by_line", false);
  if (const auto unnest = field.find("unnest")) {
    for (const Field& column : unnest->one_or_many()) source.unnested.push_back(column.text());
  }
  if (const auto where = field.find("where")) source.where.emplace(*where);
  if (const auto derive = field.find("derive")) {
    for (const Field& column : derive->members())
      source.derived.emplace_back(column.key(), Expression(column));
  }
  if (const auto url = field.find("url")) {
    if (source.files.empty()) throw url->error("a download has no file name", "Give it one with 'file'.");
    source.url.emplace(*url);
  }
  source.sha256 = to_lower(field.text_or("sha256", ""));
  if (const auto count = field.find("row_count")) source.row_count.emplace(*count);
  return source;
}

// How a table differs from the official one that the split describes; empty if it does not, or none is
// described.
std::string row_count_mismatch(const Split& split, const Value& subset, const Table& table) {
  for (const DataSource& source : split) {
    if (!source.row_count) continue;
    const std::string expected = source.row_count->text({subset, source.place});
    if (expected == std::to_string(table.rows.size())) break;
    return fmt::format("{} rows, where the official file has {}", table.rows.size(), expected);
  }
  return "";
}

// Where its file may be, in order of preference.
std::vector<fs::path> paths_of(const DataSource& source, const Value& subset, const DataFolders& folders) {
  std::vector<fs::path> paths;
  for (const auto& folder : {folders.suite, folders.data}) {
    for (size_t i = 0; folder && i < source.files.size(); ++i)
      paths.push_back(folder.value() / source.files[i].text({subset, source.place}));
  }
  return paths;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Table read_download(const fs::path& path, const DataSource& source, const Split& split, const Value& subset) {
  Table table = reshape(read_table(path, source.reading), source);
  std::string mismatch = row_count_mismatch(split, subset, table);
  if (!source.sha256.empty() && table.sha256 != source.sha256) mismatch = "the wrong SHA-256";
  if (!mismatch.empty()) {
    throw bad_input({path}, "this download has " + mismatch,
                    "Delete it and try again, or run on it as it is with --data.");
  }
  return table;
}

}  // namespace

Split read_split(const Field& field) {
  Split split;
  for (const Field& source : field.one_or_many()) split.push_back(read_source(source));
  if (split.empty()) throw field.error(field.name() + " names no file", "Name one.");
  return split;
}

Table load_split(const Split& split, const Value& subset, const DataFolders& folders) {
  std::vector<std::string> tried;
  for (const DataSource& source : split) {
    if (source.rows) return reshape(*source.rows, source);
    for (const fs::path& path : paths_of(source, subset, folders)) {
      tried.push_back(path);
      if (!is_there(path)) continue;
      Table table = reshape(read_table(path, source.reading), source);
      if (const std::string mismatch = row_count_mismatch(split, subset, table); !mismatch.empty())
        log_warning(fmt::format("{} has {}, so scores will not match published ones", table.file, mismatch));
      return table;
    }
  }
  if (!folders.data) {
    if (auto table = fetch_split(split, subset, dataset_cache_folder())) return *std::move(table);
  }
  const bool downloads =
      std::ranges::any_of(split, [](const DataSource& source) { return source.url.has_value(); });
  throw bad_input(
      split.front().place, "found no data at " + join(tried, " or "),
      downloads ? "Put the file there, fetch it with `assay suites fetch SUITE --data DIR`, or leave out "
                  "--data to have it downloaded."
                : "Mend the name; it is looked for beside the suite's file, then in --data.");
}

bool is_at_hand(const Split& split, const Value& subset, const DataFolders& folders) {
  return std::ranges::any_of(split, [&](const DataSource& source) {
    return source.rows || (source.url && !folders.data) ||
           std::ranges::any_of(paths_of(source, subset, folders), is_there);
  });
}

std::optional<Table> fetch_split(const Split& split, const Value& subset, const fs::path& folder) {
  for (const DataSource& source : split) {
    if (!source.url) continue;
    const Scope scope{subset, source.place};
    const fs::path name = fs::path(source.files.front().text(scope)).lexically_normal();
    if (name.empty() || name.is_absolute() || *name.begin() == "..") {
      throw bad_input(source.place, "a download cannot be saved as " + excerpt(name.string()),
                      "Give 'file' a relative name that stays inside the data folder.");
    }
    const fs::path path = folder / name;
    if (!is_there(path)) download({source.url->text(scope), path, source.sha256});
    return read_download(path, source, split, subset);
  }
  return std::nullopt;
}

fs::path dataset_cache_folder() { return cache_folder() / "data"; }

}  // namespace assay
