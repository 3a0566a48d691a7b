#include "suites/data/json_rows.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "base/field.h"
#include "base/json.h"
#include "base/text.h"
#include "suites/data/room.h"

namespace assay {
namespace {

// A value's source. This file only finds where values begin and end; `parse_json` judges what is in them.
struct Span {
  std::string_view text;
  int line;
};

// Just past the string that opens at `quote`. One that is left open ends with its line.
size_t string_end(std::string_view text, size_t quote) {
  for (size_t at = quote + 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\n') return at;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

// 0 if the text begins with none.
size_t comment_length(std::string_view text) {
  if (text.starts_with("//") || text.starts_with('#')) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  const size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? 0 : end + 2;
}

// Editing by hand leaves comments and a comma after the last member, and Python writes an empty cell as NaN.
// Lines keep their numbers.
std::string as_strict_json(std::string_view text) {
  std::string strict;
  strict.reserve(text.size());
  size_t last = 0;  // in `strict`, of the bytes that count
  for (size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    if (length = comment_length(text); length > 0) {
      strict.append(std::ranges::count(text.substr(0, length), '\n'), '\n') += ' ';
      continue;
    }
    if (text[0] == '/') break;  // it cannot be valid, and the search for its end must not be repeated
    if (is_among(text[0], "]}") && strict[last] == ',') strict[last] = ' ';
    if (!is_among(text[0], " \t\n")) last = strict.size();
    const bool is_nan = text.starts_with("NaN");
    length = is_nan ? 3 : text[0] == '"' ? string_end(text, 0) : 1;
    strict += is_nan ? "null" : text.substr(0, length);
  }
  return strict.append(text);
}

// Of the value with which the text begins; never 0.
size_t value_length(std::string_view text) {
  if (text[0] == '"') return string_end(text, 0);
  if (!is_among(text[0], "{[")) return std::min(text.find_first_of(", \t\n", 1), text.size());

  size_t end = 1;
  for (size_t at = 1, depth = 1; at < text.size() && depth > 0; ++at) {
    switch (text[at]) {
      case ' ':
      case '\t':
      case '\n': continue;
      case '"': at = string_end(text, at) - 1; break;
      case '{':
        // No object can start here, so it is the next row: blame the one that was left open.
        if (!is_among(text[end - 1], "[,:")) return end;
        [[fallthrough]];
      case '[': ++depth; break;
      case '}':
      case ']': --depth; break;
      default: break;
    }
    end = at + 1;
  }
  return end;
}

std::vector<Span> values_in(Span rest) {
  // Files that were joined end to end keep their byte-order marks.
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::vector<Span> values;
  while (!rest.text.empty()) {
    size_t length = 1;
    if (rest.text.starts_with(kByteOrderMark)) {
      length = kByteOrderMark.size();
    } else if (!is_among(rest.text[0], ",: \t\n")) {
      length = value_length(rest.text);
      values.push_back({rest.text.substr(0, length), rest.line});
    }
    rest.line += static_cast<int>(std::ranges::count(rest.text.substr(0, length), '\n'));
    rest.text.remove_prefix(length);
  }
  return values;
}

// A valid list's items, or a valid object's keys and values by turns.
std::vector<Span> children(const Span& container) {
  return values_in({container.text.substr(1, container.text.size() - 2), container.line});
}

// The last of that name, which is the one that `parse_json` keeps.
Span member(const Span& object, const std::string& key) {
  const std::vector<Span> parts = children(object);
  size_t index = parts.size() - 2;
  while (parse_json(parts[index].text, {}).text() != key) index -= 2;
  return parts[index + 1];
}

Row make_row(Value fields, const Place& place) {
  if (fields.is_map()) return {std::move(fields), place.line};
  throw bad_input(place, "this row is " + std::string(describe(fields.kind())) + ", not an object",
                  R"(Write each row as an object, such as {"text": "..."}.)");
}

void append_rows(const Value& list, const Span& source, const std::string& file, std::vector<Row>& rows) {
  const std::vector<Span> items = children(source);
  for (size_t i = 0; i < items.size(); ++i) rows.push_back(make_row(list.list()[i], {file, items[i].line}));
}

// Of the lists that could be rows. An empty one counts only if it is the object's one list.
std::vector<std::string> keys_of_row_lists(const Value& object) {
  const auto lists = std::ranges::count_if(object.map(), [](auto& entry) { return entry.second.is_list(); });
  std::vector<std::string> keys;
  for (const auto& [key, value] : object.map()) {
    if (!value.is_list()) continue;
    if (value.list().empty() ? lists == 1 : std::ranges::any_of(value.list(), &Value::is_map)) {
      keys.push_back(key);
    }
  }
  return keys;
}

// The key under which a file's one object holds the rows; empty if it is itself a row.
std::string find_rows_key(const Value& object, const std::string& given, const Place& place) {
  const std::vector<std::string> keys = keys_of_row_lists(object);
  if (!given.empty()) {
    throw bad_input(place, "there is no list of rows under " + excerpt(given),
                    keys.empty() ? "Put the rows in a list under that key." : suggest(given, keys));
  }
  if (keys.size() > 1) {
    throw bad_input(place, "several lists could be the rows: " + join(keys, ", "),
                    "Name the key of the right one in the suite's file, or save that list by itself.");
  }
  return keys.empty() ? "" : keys.front();
}

bool has_list(const Value& object, const std::string& key) {
  const Value* value = key.empty() ? nullptr : object.find(key);
  return value != nullptr && value->is_list();
}

// A list, or a map by the rows' numbers, as pandas writes it. Anything else has no cells.
Value::Map numbered_cells(const Value& column) {
  const auto is_numbered = [](const auto& cell) { return parse_integer(cell.first).has_value(); };
  if (column.is_map() && std::ranges::all_of(column.map(), is_numbered)) return column.map();
  Value::Map cells;
  for (const Value& cell : column.is_list() ? column.list() : Value::List())
    cells.emplace_back(std::to_string(cells.size()), cell);
  return cells;
}

// None unless the object is two or more columns with the same rows.
std::vector<Row> rows_of_columns(const Value& object, const Place& place) {
  if (object.map().size() < 2) return {};
  const Value::Map first = numbered_cells(object.map().front().second);
  std::vector<Value::Map> fields(first.size());
  for (size_t row_bytes = 0; const auto& [name, column] : object.map()) {
    Value::Map cells = numbered_cells(column);
    constexpr auto kNumber = &Value::Map::value_type::first;
    if (!std::ranges::equal(cells, first, {}, kNumber, kNumber)) return {};
    row_bytes += sizeof(Value::Map::value_type) + name.size();
    expect_room_for_table(row_bytes * cells.size(), place);
    for (size_t row = 0; row < cells.size(); ++row)
      fields[row].emplace_back(name, std::move(cells[row].second));
  }
  std::vector<Row> rows;
  rows.reserve(fields.size());
  for (Value::Map& row : fields) rows.push_back({std::move(row), place.line});
  return rows;
}

void append_nested(const Field& level, std::span<const std::string> names, Value::Map keys,
                   std::vector<Row>& rows) {
  keys.emplace_back(names.empty() ? "text" : names.front(), Value());
  for (const Field& inner : names.empty() ? level.one_or_many() : level.members()) {
    keys.back().second = names.empty() ? inner.text() : inner.key();
    if (names.empty()) {
      rows.push_back({keys, 1});
    } else {
      append_nested(inner, names.subspan(1), keys, rows);
    }
  }
}

}  // namespace

std::vector<Row> read_nested_texts(std::string_view text, const std::string& file,
                                   const std::vector<std::string>& levels) {
  std::vector<Row> rows;
  append_nested(json_document(as_strict_json(text), {file, 1}), levels, {}, rows);
  return rows;
}

std::vector<Row> read_json_rows(std::string_view text, const std::string& file, const std::string& rows_key,
                                LoneObject lone) {
  const std::string strict = as_strict_json(text);
  const std::vector<Span> spans = values_in({strict, 1});
  const bool may_hold_rows = spans.size() == 1 && lone == LoneObject::holds_rows;
  std::vector<Row> rows;
  for (const Span& span : spans) {
    const Place place{file, span.line};
    Value value = parse_json(span.text, place);
    std::string key = rows_key;
    if (may_hold_rows && value.is_map() && !has_list(value, key)) key = find_rows_key(value, key, place);
    if (may_hold_rows && value.is_map() && key.empty()) rows = rows_of_columns(value, place);
    if (may_hold_rows && !rows.empty()) break;

    if (has_list(value, key)) {
      append_rows(*value.find(key), member(span, key), file, rows);
    } else if (value.is_list() && spans.size() == 1) {
      append_rows(value, span, file, rows);
    } else {
      rows.push_back(make_row(std::move(value), place));
    }
  }
  return rows;
}

}  // namespace assay
