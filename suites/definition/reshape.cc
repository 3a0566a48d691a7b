#include "suites/definition/reshape.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace assay {
namespace {

Scope scope_of(const Table& table, const Row& row) {
  Value::Map variables = row.fields.map();
  if (row.fields.find("row") == nullptr) variables.emplace_back("row", row.fields);
  return {std::move(variables), {table.file, row.line}};
}

// Each inner row keeps the other columns of its outer one.
void unnest(Table& table, const std::string& column) {
  std::vector<Row> rows;
  for (const Row& outer : table.rows) {
    const Value* inner = outer.fields.find(column);
    if (inner == nullptr || !inner->is_list() || !std::ranges::all_of(inner->list(), &Value::is_map))
      throw bad_input({table.file, outer.line}, excerpt(column) + " is not a list of rows",
                      "Mend the row, or the suite's `unnest`.");
    Value::Map shared = outer.fields.map();
    std::erase_if(shared, [&](const auto& member) { return member.first == column; });
    for (const Value& each : inner->list()) {
      Value::Map fields = shared;
      for (const auto& [name, value] : each.map()) set_member(fields, name, value);
      rows.push_back({std::move(fields), outer.line});
    }
  }
  table.rows = std::move(rows);
}

void interleave(Table& table, const std::string& column) {
  std::map<std::string, size_t> seen;
  std::multimap<size_t, Row> by_turn;
  for (Row& row : table.rows) {
    const size_t turn = seen[field_at({table.file, row.line}, row.fields).at(column).text()]++;
    by_turn.emplace(turn, std::move(row));
  }
  table.rows.clear();
  for (auto& [turn, row] : by_turn) table.rows.push_back(std::move(row));
}

}  // namespace

Table reshape(Table table, const DataSource& source) {
  for (const std::string& column : source.unnested) unnest(table, column);
  if (source.where)
    std::erase_if(table.rows, [&](const Row& row) { return !source.where->holds(scope_of(table, row)); });
  if (table.rows.empty())
    throw bad_input(source.place, "no row of " + table.file + " is left", "Check `unnest` and `where`.");
  if (!source.interleaved.empty()) interleave(table, source.interleaved);
  if (source.derived.empty()) return table;
  for (Row& row : table.rows) {
    const Scope scope = scope_of(table, row);
    Value::Map fields = row.fields.map();
    for (const auto& [name, expression] : source.derived)
      set_member(fields, name, expression.evaluate(scope));
    row.fields = std::move(fields);
  }
  return table;
}

void join(Table& table, const std::string& name, const Table& other) {
  if (other.rows.size() != table.rows.size()) {
    throw bad_input(
        {other.file},
        fmt::format("it has {} rows, and {} has {}", other.rows.size(), table.file, table.rows.size()),
        "Give them a row for a row, or pair them by a 'key'.");
  }
  for (size_t row = 0; row < table.rows.size(); ++row) {
    Value::Map fields = table.rows[row].fields.map();
    set_member(fields, name, other.rows[row].fields);
    table.rows[row].fields = std::move(fields);
  }
}

Value rows_by(const Table& table, const std::string& key) {
  std::map<std::string, Value> by_key;
  for (const Row& row : table.rows) {
    const Value* cell = row.fields.find(key);
    const auto name = cell == nullptr ? std::nullopt : scalar_text(*cell);
    if (name && by_key.emplace(*name, row.fields).second) continue;
    throw bad_input({table.file, row.line}, excerpt(key) + " is missing, or is another row's too",
                    "Give each row its own.");
  }
  return Value::Map(by_key.begin(), by_key.end());
}

}  // namespace assay
