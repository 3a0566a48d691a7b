#include "suites/data/records.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace assay {
namespace {

class Splitter {
 public:
  Splitter(std::string_view text, Delimiting dialect) : rest_(text), dialect_(dialect) {}

  Records split(size_t limit) && {
    if (declared_delimiter(rest_) != '\0') read_record();
    bool gap = false;
    while (!rest_.empty() && records_.list.size() < limit) {
      Record record = read_record();
      if (records_.flaw != RecordFlaw::none) break;
      record.follows_gap = std::exchange(gap, width(record) == 0);
      if (!gap) records_.list.push_back(std::move(record));
    }
    if (some_row_ends_in_cr_) {
      for (Record& record : records_.list) {
        for (std::string& cell : record.cells) cell = with_plain_line_ends(cell);
      }
    }
    return std::move(records_);
  }

 private:
  Record read_record() {
    Record record{.line = line_};
    do {
      if (record.cells.size() == kMostColumns) give_up(RecordFlaw::too_wide);
      if (dialect_.is_spaced && !record.cells.empty()) take(' ');
      record.cells.push_back(dialect_.has_quoting && take('"') ? read_quoted() : std::string(read_plain()));
    } while (records_.flaw == RecordFlaw::none && take(dialect_.delimiter));
    some_row_ends_in_cr_ |= take('\r');
    take('\n');
    ++line_;
    return record;
  }

  std::string_view read_plain() {
    const std::array stops = {dialect_.delimiter, '\r', '\n'};
    const std::string_view cell = rest_.substr(0, rest_.find_first_of(stops.data(), 0, stops.size()));
    rest_.remove_prefix(cell.size());
    return cell;
  }

  std::string read_quoted() {
    std::string cell;
    while (true) {
      const size_t quote = rest_.find('"');
      if (quote == std::string_view::npos) return give_up(RecordFlaw::unclosed_quote);
      cell += rest_.substr(0, quote);
      rest_.remove_prefix(quote + 1);
      if (!take('"')) break;
      cell += '"';
    }
    if (!strip(read_plain()).empty()) return give_up(RecordFlaw::text_after_quote);
    line_ += static_cast<int>(std::ranges::count(with_plain_line_ends(cell), '\n'));
    return cell;
  }

  std::string give_up(RecordFlaw flaw) {
    records_.flaw = flaw;
    records_.flaw_line = line_;
    return {};
  }

  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  Delimiting dialect_;
  int line_ = 1;
  bool some_row_ends_in_cr_ = false;
  Records records_;
};

}  // namespace

size_t width(const Record& record) {
  size_t count = record.cells.size();
  while (count > 0 && strip(record.cells[count - 1]).empty()) --count;
  return count;
}

Records split_records(std::string_view text, Delimiting dialect, size_t limit) {
  return Splitter(text, dialect).split(limit);
}

char declared_delimiter(std::string_view text) {
  constexpr size_t kPlace = std::string_view("sep=").size();
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.starts_with('"') && line.size() == kPlace + 3) line = line.substr(1, kPlace + 1);
  if (line.size() <= kPlace || to_lower(line.substr(0, kPlace)) != "sep=") return '\0';
  return line.find_first_not_of(line[kPlace], kPlace) == std::string_view::npos ? line[kPlace] : '\0';
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  char previous = '\0';
  for (const char byte : text) {
    if (byte != '\n' || previous != '\r') plain += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  return plain;
}

}  // namespace assay
