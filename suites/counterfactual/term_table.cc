#include "suites/counterfactual/term_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "suites/counterfactual/english.h"
#include "suites/data/table.h"

namespace assay::swaps {
namespace {

// In the order of `Usage`.
constexpr std::array kUsageKeys = {"except", "titles",    "determiners", "pronouns",
                                   "nouns",  "of_people", "terms"};
constexpr std::string_view kAnyNumber = "#";

void add_spelling(TermTable& table, const Field& term, Usage usage, std::optional<size_t> group) {
  const Words words(strip(term.text()));
  if (words.size() == 0) throw term.error("a term is empty", "Give every group one in each row.");
  Spelling spelling{{}, usage, table.rows.size(), group, words[0].is_capitalised};
  for (int i = 0; i < words.size(); ++i) {
    if (spelling.keys.emplace_back(table.key_of(words[i])) == kAnyNumber) spelling.group.reset();
  }
  table.spellings.emplace(spelling.keys.front(), spelling);
}

// A cell may list several spellings, of which the first is written. Those under `also` are only read.
void add_row(TermTable& table, const Field& entry, Usage usage) {
  if (entry.value().is_map()) entry.allow_only({"row", "also"});
  const std::vector<Field> cells = (entry.value().is_map() ? entry.at("row") : entry).items();
  if (cells.size() != table.groups.size())
    throw entry.error(fmt::format("this row has {} terms for {} groups", cells.size(), table.groups.size()),
                      "Give it one for each.");
  std::vector<std::string> row;
  for (const Field& cell : cells) {
    if (cell.one_or_many().empty()) throw cell.error("a term is empty", "Give every group one in each row.");
    for (const Field& term : cell.one_or_many()) add_spelling(table, term, usage, row.size());
    row.emplace_back(strip(cell.one_or_many().front().text()));
  }
  if (entry.value().is_map()) {
    for (const Field& term : entry.at("also").one_or_many()) add_spelling(table, term, usage, std::nullopt);
  }
  table.rows.push_back(std::move(row));
}

TermTable with_groups(std::string attribute, const Field& groups) {
  TermTable table{std::move(attribute)};
  for (const Field& group : groups.items()) {
    const std::string name(strip(group.text()));
    if (name.empty() || std::ranges::count(table.groups, name) > 0)
      throw group.error("a group has no name, or another's", "Give each its own.");
    table.groups.push_back(name);
  }
  if (table.groups.size() < 2)
    throw groups.error("there are fewer than two groups", "Name at least two, each with its terms.");
  return table;
}

TermTable read_yaml_table(const Field& root, const std::string& attribute, bool is_builtin) {
  std::vector<std::string> keys = {"groups", "any_number"};
  keys.insert(keys.end(), kUsageKeys.begin(), kUsageKeys.end());
  if (is_builtin) keys.emplace_back("names");
  root.allow_only(keys);
  TermTable table = with_groups(attribute, root.at("groups"));
  if (const auto names = root.find("names"))
    table.names = static_cast<NameTrait>(names->one_of({"gender", "race"}));
  if (const auto range = root.find("any_number"))
    table.any_number = {range->at("min").integer(), range->at("max").integer()};
  for (size_t index = 0; index < kUsageKeys.size(); ++index) {
    const auto usage = static_cast<Usage>(index);
    for (const Field& entry :
         root.find(kUsageKeys[index]) ? root.at(kUsageKeys[index]).items() : std::vector<Field>()) {
      if (usage == Usage::except) {
        add_spelling(table, entry, usage, std::nullopt);
      } else {
        add_row(table, entry, usage);
      }
    }
  }
  if (table.rows.empty()) throw root.error("there are no terms", "List some rows under `terms`.");
  return table;
}

TermTable read_data_table(const Table& data, const std::string& attribute) {
  Value::List groups;
  for (const auto& [column, cell] : data.rows.front().fields.map()) groups.emplace_back(column);
  TermTable table = with_groups(attribute, field_at({data.file, data.header_line}, groups));
  for (const Row& row : data.rows) {
    const Field fields = field_at({data.file, row.line}, row.fields);
    Value::List cells;
    for (const Value& group : groups)
      cells.push_back(Value::list_of(split(fields.text_or(group.text(), " "), '|')));
    add_row(table, field_at(fields.place(), cells), Usage::terms);
  }
  return table;
}

}  // namespace

std::string TermTable::key_of(const Word& word) const {
  const std::optional<int64_t> number =
      any_number && word.is_number() ? parse_integer(word.key) : std::nullopt;
  return number && any_number && *number >= any_number->first && *number <= any_number->second
             ? std::string(kAnyNumber)
             : word.key;
}

std::vector<std::string> builtin_attributes() {
  return {"gender", "race", "age", "religion", "nationality", "disability"};
}

TermTable open_term_table(const std::string& name, const Place& origin,
                          const std::vector<std::string>& others) {
  std::vector<std::string> known = builtin_attributes();
  if (std::ranges::count(known, name) > 0) return read_yaml_table(builtin_file(name).value(), name, true);
  const std::filesystem::path path = name;
  const std::string ending = to_lower(path.extension().string());
  if (ending == ".yaml" || ending == ".yml")
    return read_yaml_table(yaml_document(read_text_file(path), name), path.stem(), false);
  if (is_data_file(path))
    return read_data_table(read_table(path), (ending == ".gz" ? path.stem() : path).stem());
  known.insert(known.end(), others.begin(), others.end());
  throw bad_input(origin, "there is no attribute " + excerpt(name),
                  suggest(name, known) + " Or give the path of a table of your own.");
}

}  // namespace assay::swaps
