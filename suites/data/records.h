#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Delimited text cut into cells, with no notion yet of a header.
namespace assay {

struct Delimiting {
  char delimiter = ',';
  bool has_quoting = true;  // if not, a quote is a character like any other
  bool is_spaced = false;   // a space after the delimiter is part of it
};

struct Record {
  std::vector<std::string> cells;
  int line = 0;
  bool follows_gap = false;  // an empty row comes just before it
};

// The number of cells up to the last that is not blank.
size_t width(const Record& record);

constexpr size_t kMostColumns = 16'384;  // as in Excel

enum class RecordFlaw { none, unclosed_quote, text_after_quote, too_wide };

// Those before the first flaw, without the empty ones and without Excel's `sep=` line.
struct Records {
  std::vector<Record> list;
  RecordFlaw flaw = RecordFlaw::none;
  int flaw_line = 0;
};

// A CR inside a quoted cell is content if every row ends in a bare LF (one of MMLU's prompts has some).
// Otherwise it came of saving the file on another system, and the cell's lines are made to end in LF.
Records split_records(std::string_view text, Delimiting dialect, size_t limit = SIZE_MAX);

// The delimiter that a first line such as `sep=;` names, or '\0'.
char declared_delimiter(std::string_view text);

// CRLF and a lone CR become LF.
std::string with_plain_line_ends(std::string_view text);

}  // namespace assay
