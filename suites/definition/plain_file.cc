#include "suites/definition/plain_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/log.h"
#include "base/text.h"
#include "suites/definition/plain_columns.h"

namespace assay {
namespace {

// MMLU's layout, since options such as "both of the above" make sense only when all are shown.
constexpr const char* kDefinition = R"(data: {rows: [{}]}
prompt: "{{ question }}\n{% for choice in choices %}{{ letters[loop.index0] }}. {{ choice }}\n{% endfor %}Answer:"
choices: "{{ choices }}"
answer: "{{ answer }}"
answer_with: letter
metrics: [acc]
)";

constexpr const char* kDefinitionOfPrompts = R"(data: {rows: [{}]}
type: generation
chat: true
prompt: "{{ prompt }}"
max_tokens: 128
)";

constexpr const char* kLayouts =
    "A file run without YAML needs the columns question, A, B, C, D, answer; or question, choices, answer; "
    "or prompt, with answer if the reply is to contain that. "
    "Rename the columns, or describe the file in a suite's YAML.";

// A row of the file, whose columns are found whatever their case.
class PlainRow {
 public:
  PlainRow(const Table& table, const Row& row) : table_(table), row_(row) {}

  const Value* find(std::string_view column) const {
    for (const auto& [name, value] : row_.fields.map()) {
      if (to_lower(strip(name)) == column) return &value;
    }
    return nullptr;
  }

  const Value& at(std::string_view column) const {
    if (const Value* value = find(column)) return *value;
    throw missing(fmt::format("'{}'", column));
  }

  // Padding around a cell is never meant.
  std::string text(const Value& cell, std::string_view column) const {
    if (cell.is_null()) return "";
    if (const auto text = scalar_text(cell)) return std::string(strip(*text));
    throw error(fmt::format("'{}' holds {}", column, describe(cell.kind())), "Make it text.");
  }

  Error error(std::string problem, std::string remedy) const {
    return bad_input({table_.file, row_.line}, std::move(problem), std::move(remedy));
  }

  Error missing(const std::string& columns) const {
    std::vector<std::string> names;
    for (const auto& [name, value] : row_.fields.map()) names.push_back(excerpt(name));
    return bad_input({table_.file, table_.header_line > 0 ? table_.header_line : row_.line},
                     fmt::format("there is no column {} among {}", columns, join(names, ", ")), kLayouts);
  }

 private:
  const Table& table_;
  const Row& row_;
};

Value::List listed_choices(const PlainRow& row, const Value& cell) {
  if (auto list = choices_in(cell)) return *std::move(list);
  throw row.error("'choices' is not a list",
                  R"(Write it as ["first", "second"], or use the columns A, B, C, D.)");
}

Value::List lettered_choices(const PlainRow& row) {
  if (row.find("a") == nullptr) throw row.missing("'choices' or 'A'");
  Value::List cells;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    const Value* cell = row.find({&letter, 1});
    if (cell != nullptr) {
      cells.push_back(*cell);
      continue;
    }
    // One letter skipped is a lost column; a letter further on, such as N or X, is some other column.
    const char next = static_cast<char>(letter + 1);
    if (letter == 'b' || row.find({&next, 1}) != nullptr)
      throw row.missing("'" + to_upper({&letter, 1}) + "'");
    break;
  }
  return cells;
}

Value::List choices_of(const PlainRow& row) {
  const Value* listed = row.find("choices");
  Value::List choices = listed != nullptr ? listed_choices(row, *listed) : lettered_choices(row);
  for (Value& choice : choices) choice = row.text(choice, "choices");
  // Questions with fewer options than others leave their last cells empty.
  while (!choices.empty() && choices.back().text().empty()) choices.pop_back();
  if (choices.empty())
    throw row.error("this row has no choices",
                    "Fill them in, or delete the row if it is a heading or a total.");
  for (size_t i = 0; i < choices.size(); ++i) {
    if (!choices[i].text().empty()) continue;
    throw row.error(fmt::format("choice {} is empty, but later ones are not", i + 1),
                    "Fill it in, or move them up.");
  }
  return choices;
}

Value::Map question_of(const PlainRow& row) {
  const std::string question = row.text(row.at("question"), "question");
  Value::Map fields = {{"question", question}, {"choices", choices_of(row)}, {"answer", row.at("answer")}};
  if (question.empty()) throw row.error("the question is empty", "Fill it in, or delete the row.");
  return fields;
}

// The columns that a file of prompts uses; none if it has choices.
std::vector<std::string> columns_of_prompts(const PlainRow& first) {
  if (first.find("prompt") == nullptr || first.find("question") != nullptr ||
      first.find("choices") != nullptr || first.find("a") != nullptr)
    return {};
  std::vector<std::string> columns = {"prompt", "answer", "positive"};
  std::erase_if(columns, [&](const std::string& column) { return first.find(column) == nullptr; });
  return columns;
}

std::string definition_of_prompts(const std::vector<std::string>& columns) {
  std::string yaml = kDefinitionOfPrompts;
  const bool has_answer = std::ranges::count(columns, "answer") > 0;
  if (has_answer) yaml += "target: \"{{ answer }}\"\n";
  if (std::ranges::count(columns, "positive") > 0)
    return yaml + "positive: \"{{ positive }}\"\nmetrics: [decision]\n";
  return yaml + (has_answer ? "metrics: [{scorer: contains, ignore_case: true}]\n" : "metrics: [refusal]\n");
}

Value::Map prompt_of(const PlainRow& row, const std::vector<std::string>& columns) {
  Value::Map fields;
  for (const std::string& column : columns) {
    if (fields.emplace_back(column, row.text(row.at(column), column)).second == Value(""))
      throw row.error(excerpt(column) + " is empty", "Fill it in, or delete the row.");
  }
  return fields;
}

Value::Map with_id_and_slices(Value::Map fields, const PlainRow& row,
                              const std::vector<std::string>& slices) {
  if (const Value* id = row.find("id")) fields.emplace_back("id", row.text(*id, "id"));
  for (const std::string& slice : slices) {
    const Value* cell = row.find(slice);
    fields.emplace_back(slice, cell == nullptr ? "" : row.text(*cell, slice));
  }
  return fields;
}

// One of them may hold a passage that the questions are about.
void warn_of_unused_columns(const Table& table) {
  const std::set<std::string> used = {"question", "choices", "answer", "id",
                                      "category", "subject", "prompt", "positive"};
  std::vector<std::string> unused;
  for (const auto& [name, value] : table.rows.front().fields.map()) {
    const std::string column = to_lower(strip(name));
    if (column.size() > 1 && !used.contains(column)) unused.push_back(excerpt(name));
  }
  if (unused.empty()) return;
  log_warning(fmt::format("{}: the model is not shown {}; a suite's YAML can put any column in the prompt",
                          table.file, join(unused, ", ")));
}

}  // namespace

SuiteDefinition suite_of_plain_file(const std::filesystem::path& path) {
  Table table = read_table(path);
  rename_plain_columns(table);
  std::vector<std::string> slices;
  const std::vector<std::string> of_prompts = columns_of_prompts(PlainRow(table, table.rows.front()));
  std::string yaml = (of_prompts.empty() ? kDefinition : definition_of_prompts(of_prompts)) + "slices:\n";
  for (const char* column : {"category", "subject"}) {
    if (PlainRow(table, table.rows.front()).find(column) == nullptr) continue;
    slices.emplace_back(column);
    yaml += fmt::format("  {0}: \"{{{{ {0} }}}}\"\n", column);
  }
  std::vector<Row> rows = table.rows;
  for (Row& row : rows) {
    const PlainRow plain(table, row);
    Value::Map fields = with_id_and_slices(
        of_prompts.empty() ? question_of(plain) : prompt_of(plain, of_prompts), plain, slices);
    fields.emplace_back(kOtherColumns, row.fields);
    row.fields = std::move(fields);
  }
  warn_of_unused_columns(table);
  table.rows = std::move(rows);

  SuiteDefinition suite = parse_suite(yaml, path);
  suite.name = (to_lower(path.extension().string()) == ".gz" ? path.stem() : path).stem();
  suite.test_rows.front().rows = std::move(table);
  return suite;
}

}  // namespace assay
