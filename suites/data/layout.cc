#include "suites/data/layout.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/ascii.h"
#include "base/text.h"

namespace assay {
namespace {

using Sample = std::span<const Record>;

// Enough for the rows to outnumber any title above them.
constexpr size_t kSampleSize = 100;
constexpr size_t kLongestName = 64;

size_t count_filled(const Record& record) {
  return std::ranges::count_if(record.cells, [](const std::string& cell) { return !strip(cell).empty(); });
}

bool starts_with_space(const std::string& cell) { return strip_left(cell).size() < cell.size(); }

// Prose puts a space after its commas and semicolons, and programs that write tables do not.
bool reads_as_prose(const Record& record, char delimiter) {
  const auto later_cells = std::span(record.cells).first(width(record)).subspan(1);
  return delimiter != '\t' && !later_cells.empty() && std::ranges::all_of(later_cells, starts_with_space);
}

bool could_be_name(const std::string& cell) {
  const std::string_view name = strip(cell);
  if (name.empty()) return true;
  const bool is_sentence =
      name.find(' ') != std::string_view::npos && name.find_last_of(".?!") == name.size() - 1;
  return !is_sentence && !is_digit(name.front()) && name.find('"') == std::string_view::npos &&
         count_code_points(name) <= kLongestName;
}

bool could_be_header(const Record& record, char delimiter) {
  return count_filled(record) > 1 && !reads_as_prose(record, delimiter) &&
         std::ranges::all_of(record.cells, could_be_name);
}

size_t median_width(Sample records) {
  std::vector<size_t> widths(records.size());
  std::ranges::transform(records, widths.begin(), width);
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

// As in "Author:,Ann,Date:,2026-01-01". A header's names may end in colons too, but then all do.
bool has_labels(const Record& record) {
  const auto is_label = [&](size_t cell) { return strip(record.cells[cell]).ends_with(':'); };
  size_t pairs = 0;
  for (size_t cell = 1; cell < record.cells.size(); ++cell)
    pairs += is_label(cell - 1) && !is_label(cell) ? 1 : 0;
  return pairs > 1 && !std::ranges::all_of(record.cells, could_be_name);
}

// Whether the records above `header` are set off from it by an empty row, or are each a single phrase.
bool is_title(Sample records, size_t header, char delimiter) {
  for (size_t below = header; below > 0 && !records[below].follows_gap; --below) {
    const Record& record = records[below - 1];
    if (count_filled(record) > 1 && !reads_as_prose(record, delimiter) && !has_labels(record)) return false;
  }
  return true;
}

// The header is the first record that is as wide as the rows below it. In any doubt it is the very first,
// so that a header with too few names is refused rather than skipped.
size_t count_title_rows(Sample records, char delimiter) {
  for (size_t header = 0; header + 1 < records.size(); ++header) {
    if (width(records[header]) < median_width(records.subspan(header + 1))) continue;
    if (has_labels(records[header]) && could_be_header(records[header + 1], delimiter)) continue;
    // A title may have a date in its far corner.
    if (2 * count_filled(records[header]) <= width(records[header]) && records[header + 1].follows_gap)
      continue;
    return could_be_header(records[header], delimiter) && is_title(records, header, delimiter) ? header : 0;
  }
  return 0;
}

// How many cells this reading puts under a name, in rows that it really divides.
size_t count_placed_cells(Sample records, size_t columns) {
  size_t placed = 0;
  for (const Record& record : records) {
    if (const size_t cells = width(record); cells > 1 && cells <= columns) placed += cells;
  }
  return placed;
}

// A header, and at least half of the rows to match. Tabs are rare enough in prose for short rows to count.
bool is_evident_table(Sample records, char delimiter) {
  if (records.size() < 2 || !could_be_header(records.front(), delimiter)) return false;
  const size_t least = delimiter == '\t' ? 2 : width(records.front());
  const Sample rows = records.subspan(1);
  const auto matching = std::ranges::count_if(rows, [&](auto& row) { return row.cells.size() >= least; });
  return 2 * matching >= std::ssize(rows);
}

// Typed by hand as "a, b, c", from the header down.
bool is_spaced(Sample records, char delimiter) {
  const auto has_space = [](const Record& row) { return width(row) < 2 || starts_with_space(row.cells[1]); };
  return reads_as_prose(records.front(), delimiter) && std::ranges::all_of(records, has_space);
}

// Many programs write tab-separated files with no quoting, and there a cell may well begin with a quote.
Delimiting find_dialect(std::string_view text, char delimiter) {
  const Delimiting quoted{delimiter};
  if (delimiter != '\t' || text.find('\t') == std::string_view::npos) return quoted;
  if (split_records(text, quoted).flaw != RecordFlaw::text_after_quote) return quoted;
  const Delimiting literal{delimiter, false};
  const std::vector<Record> records = split_records(text, literal).list;
  const auto is_like_first = [&](const Record& row) { return row.cells.size() == records[0].cells.size(); };
  return std::ranges::all_of(records, is_like_first) ? literal : quoted;
}

// Where Excel divides by semicolons, it leaves commas unquoted, even in a file with no semicolon at all.
bool is_one_column(std::string_view text) {
  const auto is_one_cell = [](const Record& record) { return record.cells.size() == 1; };
  const Records header = split_records(text, {','}, 1);
  if (header.list.empty() || !is_one_cell(header.list.front())) return false;
  const Records all = split_records(text, {';'});
  return all.flaw == RecordFlaw::none && std::ranges::all_of(all.list, is_one_cell);
}

// In one column no width tells a title from the header, so only a usual name does.
size_t count_titles_of_one_column(std::string_view text) {
  constexpr size_t kMostTitles = 3;
  const std::vector<Record> first = split_records(text, {';'}, kMostTitles + 1).list;
  for (size_t row = 0; row < first.size(); ++row) {
    const std::string name = to_lower(strip(first[row].cells.front()));
    if (name != "prompt" && name != "question" && name != "text") continue;
    const bool follows_a_phrase = row == 1 && is_among(' ', strip(first[0].cells.front()));
    return first[row].follows_gap || follows_a_phrase ? row : 0;
  }
  return 0;
}

}  // namespace

Layout find_layout(std::string_view text, char usual, size_t columns) {
  const char declared = declared_delimiter(text);
  const std::string candidates = declared != '\0' ? std::string{declared} : usual + std::string("\t,;|");

  Layout best{.dialect = {candidates.front()}};
  size_t most_placed = 0;
  for (const char delimiter : candidates) {
    const Delimiting dialect = find_dialect(text, delimiter);
    const std::vector<Record> sample = split_records(text, dialect, kSampleSize).list;
    if (sample.empty()) continue;
    const size_t title_rows = columns > 0 ? 0 : count_title_rows(sample, delimiter);
    const Sample table = Sample(sample).subspan(title_rows);
    const size_t placed = count_placed_cells(table, columns > 0 ? columns : width(table.front()));
    if (placed > most_placed) {
      best = {dialect, title_rows, is_evident_table(table, delimiter)};
      best.dialect.is_spaced = columns == 0 && is_spaced(table, delimiter);
      most_placed = placed;
    }
  }
  if (most_placed == 0 && columns == 0 && declared == '\0' && usual == ',' && is_one_column(text))
    best = {{';'}, count_titles_of_one_column(text)};
  best.is_evident |= declared != '\0' || columns > 0;
  return best;
}

}  // namespace assay
