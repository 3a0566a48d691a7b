#include "suites/data/delimited.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "suites/data/records.h"
#include "suites/data/room.h"

namespace assay {
namespace {

void refuse_flaw(const Records& records, const std::string& file) {
  if (records.flaw == RecordFlaw::none) return;
  if (records.flaw == RecordFlaw::too_wide) {
    throw bad_input({file, records.flaw_line},
                    "this row has more than the limit of " + with_commas(kMostColumns) + " cells",
                    "Check that each row ends in a line break.");
  }
  throw bad_input({file, records.flaw_line},
                  records.flaw == RecordFlaw::unclosed_quote
                      ? "a quote opens here and is never closed"
                      : "a quoted cell here goes on after its closing quote",
                  "Put the whole cell in quotes, and write each quote inside it twice.");
}

// The name of a column that holds nothing at all stays empty.
std::vector<std::string> column_names(const Record& header, std::span<const Record> rows) {
  std::vector<std::string> names(width(header));
  for (size_t column = 0; column < names.size(); ++column) {
    names[column] = strip(header.cells[column]);
    const auto fills_it = [&](const Record& row) {
      return column < row.cells.size() && !strip(row.cells[column]).empty();
    };
    if (names[column].empty() && std::ranges::any_of(rows, fills_it)) {
      names[column] = "column_" + std::to_string(column + 1);
    }
  }
  return names;
}

void refuse_repeats(const std::vector<std::string>& names, const Place& place) {
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!name.empty() && !seen.insert(name).second) {
      throw bad_input(place, "more than one column is named " + excerpt(name),
                      "Give each column its own name; if this line is data, add a header above it.");
    }
  }
}

// Every row holds every name, whether or not it has that cell.
void refuse_vastness(const Record& header, size_t rows, const Place& place) {
  size_t row_bytes = 0;
  for (const std::string& name : std::span(header.cells).first(width(header)))
    row_bytes += sizeof(Value::Map::value_type) + name.size();
  expect_room_for_table(row_bytes * rows, place);
}

Row make_row(Record record, const std::vector<std::string>& names, const std::string& file) {
  if (const size_t cells = width(record); cells > names.size()) {
    throw bad_input({file, record.line},
                    "this row has " + std::to_string(cells) + " cells, but the column names stop at " +
                        std::to_string(names.size()) + "; the last cell is " +
                        excerpt(record.cells[cells - 1]),
                    "Put quotes around a cell that contains the delimiter, or name the extra column.");
  }
  record.cells.resize(names.size());
  Value::Map fields;
  fields.reserve(names.size());
  for (size_t column = 0; column < names.size(); ++column) {
    if (!names[column].empty()) fields.emplace_back(names[column], std::move(record.cells[column]));
  }
  return {std::move(fields), record.line};
}

}  // namespace

void read_delimited(std::string_view text, const Layout& layout, const std::vector<std::string>& columns,
                    Table& table) {
  Records records = split_records(text, layout.dialect);
  refuse_flaw(records, table.file);

  std::span<Record> rows = std::span(records.list).subspan(layout.title_rows);
  std::vector<std::string> names = columns;
  if (names.empty() && !rows.empty()) {
    table.header_line = rows.front().line;
    refuse_vastness(rows.front(), rows.size(), {table.file, table.header_line});
    names = column_names(rows.front(), rows.subspan(1));
    rows = rows.subspan(1);
  }
  const Place header{table.file, table.header_line};
  if (layout.title_rows > 0)
    log_info(to_string(header) + ": this is the header; skipping the title above it");
  refuse_repeats(names, header);

  table.rows.reserve(rows.size());
  for (Record& record : rows) table.rows.push_back(make_row(std::move(record), names, table.file));
}

}  // namespace assay
