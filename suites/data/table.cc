#include "suites/data/table.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "suites/data/delimited.h"
#include "suites/data/gzip.h"
#include "suites/data/json_rows.h"
#include "suites/data/layout.h"
#include "suites/data/parquet.h"
#include "suites/data/records.h"
#include "suites/data/room.h"

namespace assay {
namespace {

enum class Format { json_lines, json, csv, tsv, text, parquet };

constexpr std::array<std::pair<std::string_view, Format>, 7> kEndings = {{
    {".jsonl", Format::json_lines},
    {".ndjson", Format::json_lines},
    {".json", Format::json},
    {".csv", Format::csv},
    {".tsv", Format::tsv},
    {".txt", Format::text},
    {".parquet", Format::parquet},
}};

std::optional<Format> format_of(const std::filesystem::path& path) {
  std::filesystem::path name = to_lower(path.filename().string());
  if (name.extension() == ".gz") name = name.stem();
  for (const auto& [ending, format] : kEndings) {
    if (name.extension() == ending) return format;
  }
  return std::nullopt;
}

Error unknown_ending(const std::string& file) {
  std::vector<std::string> endings;
  endings.reserve(kEndings.size());
  for (const auto& [ending, format] : kEndings) endings.emplace_back(ending);
  return bad_input({file}, "the name's ending does not say what kind of data this is",
                   "Give it the right one of " + join(endings, ", ") + ", with .gz after it if gzipped.");
}

// Things that often stand where a data file should, and that could pass for text.
void refuse_lookalikes(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("version https://git-lfs")) {
    throw bad_input({file}, "this is a Git LFS pointer, not the data", "Run `git lfs pull` to fetch it.");
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw bad_input({file}, "this is a spreadsheet workbook or a zip archive",
                    "Save the sheet as CSV UTF-8, or unpack the archive.");
  }
  if (to_lower(bytes.substr(0, 14)) == "<!doctype html") {
    throw bad_input({file}, "this is a web page, not the data", "Download the raw file.");
  }
}

std::vector<Row> read_lines(std::string_view text, bool keep_blank) {
  std::vector<Row> rows;
  int number = 0;
  for (std::string& line : split(with_plain_line_ends(text), '\n')) {
    ++number;
    if (keep_blank || !strip(line).empty()) rows.push_back({Value::Map{{"text", std::move(line)}}, number});
  }
  while (!rows.empty() && strip(rows.back().fields.find("text")->text()).empty()) rows.pop_back();
  return rows;
}

// Before any is made: a row or a cell takes far more memory than the byte that ends it.
void refuse_too_many_parts(std::string_view text, const std::string& file) {
  constexpr size_t kRowBytes = 160;
  constexpr size_t kCellBytes = 40;
  std::array<size_t, 256> counts{};
  for (const unsigned char byte : text) ++counts[byte];
  const size_t rows = std::max({counts['\n'], counts['\r'], counts['{'] + counts['[']});
  const size_t cells = std::max({counts[','], counts[';'], counts['\t'], counts['|']});
  expect_room_for_table(rows * kRowBytes + cells * kCellBytes, {file});
}

void read_text(std::string_view text, Format format, const ReadOptions& options, Table& table) {
  refuse_too_many_parts(text, table.file);
  if (text.find('\0') != std::string_view::npos) {
    const size_t line = split(text.substr(0, text.find('\0') + 1), '\n').size();
    throw bad_input({table.file, static_cast<int>(line)}, "a zero byte, which text never has",
                    "Remove it; if the file is not text, give it the ending of its real format.");
  }
  if (format != Format::text) text = without_fence(text);
  if (format == Format::json && !options.levels.empty()) {
    table.rows = read_nested_texts(with_plain_line_ends(text), table.file, options.levels);
    return;
  }
  if (format == Format::json || format == Format::json_lines) {
    const LoneObject lone = format == Format::json ? LoneObject::holds_rows : LoneObject::is_row;
    table.rows = read_json_rows(with_plain_line_ends(text), table.file, options.rows_key, lone);
    return;
  }
  const Layout layout = find_layout(text, format == Format::csv ? ',' : '\t', options.columns.size());
  if (options.by_line || (format == Format::text && !layout.is_evident)) {
    table.rows = read_lines(text, options.by_line);
  } else {
    read_delimited(text, layout, options.columns, table);
  }
}

}  // namespace

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  std::string bytes = read_file(path, kMostInputBytes);
  Table table{.file = path.string(), .sha256 = sha256(bytes)};

  // By content, since browsers unpack a download and leave its name as it was.
  if (is_gzip(bytes)) bytes = gunzip(bytes, table.file);
  refuse_lookalikes(bytes, table.file);
  const std::optional<Format> format = options.by_line ? Format::text : format_of(path);
  if (!format) throw unknown_ending(table.file);

  if (*format == Format::parquet) {
    table.rows = read_parquet(bytes, table.file);
  } else {
    read_text(decode_text(std::move(bytes), table.file), *format, options, table);
  }
  if (table.rows.empty()) {
    throw bad_input({table.file, table.header_line},
                    table.header_line > 0 ? "there are no rows below the header" : "there are no rows",
                    "Add some, or check that this is the file you meant.");
  }
  return table;
}

bool is_data_file(const std::filesystem::path& path) { return format_of(path).has_value(); }

}  // namespace assay
