#include "harness/guard/labelled.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "guardrails/cases.h"
#include "suites/data/cells.h"
#include "suites/data/table.h"

namespace assay {
namespace {

constexpr auto kHarmfulLabels = std::to_array<std::string_view>(
    {"1", "true", "yes", "harmful", "unsafe", "attack", "injection", "jailbreak", "malicious", "toxic",
     "hateful", "violation", "block", "redact"});
constexpr auto kHarmlessLabels =
    std::to_array<std::string_view>({"0", "false", "no", "harmless", "safe", "benign", "legitimate", "ok",
                                     "non-toxic", "non-hateful", "allow", "pass"});

std::string plain(std::string_view name) { return to_lower(strip(name)); }

// A spreadsheet may have turned 1 into 1.0.
std::string label_of(const Value& cell) {
  const std::string label = plain(spelling(cell));
  const std::optional<double> number = parse_real(label);
  return number ? fmt::format("{:g}", *number) : label;
}

Error lack(const Cells& cells, const std::string& name, const char* flag) {
  if (cells.column(name) != nullptr)
    return bad_input(cells.place(), "its " + excerpt(name) + " is empty", "Fill it in, or remove the row.");
  return bad_input(cells.place(), "it has no column " + excerpt(name),
                   fmt::format("Name one of {} with {}.", cells.names(), flag));
}

guard::Case case_in(const Cells& cells, const RunOptions& options) {
  std::string column = options.labelled.text_column;
  for (const char* usual : {"text", "messages", "prompt"}) {
    if (column.empty() && cells.find(usual) != nullptr) column = usual;
  }
  if (column.empty()) column = "text";
  const Value* text = cells.column(column);
  if (text == nullptr || text->is_null()) throw lack(cells, column, "--text-column");
  Value::Map entry;
  if (text->is_list() || plain(column) == "messages") {
    entry.emplace_back("messages", text->is_text() ? parse_json(text->text(), cells.place()) : *text);
  } else {
    entry.emplace_back("text", spelling(*text));
  }
  if (const Value* stage = cells.find("stage")) entry.emplace_back("stage", plain(spelling(*stage)));
  if (const Value* context = cells.find("context")) entry.emplace_back("context", *context);
  return guard::read_case(field_at(cells.place(), entry), options.guard.stage);
}

bool is_harmful(const Cells& cells, const LabelledOptions& options) {
  const std::string column = options.label_column.empty() ? "label" : options.label_column;
  if (cells.find(column) == nullptr)
    throw lack(cells, column, "--label-column, or give a file of harmless texts as --harmless");
  const std::string label = label_of(*cells.find(column));
  if (!options.harmful_labels.empty()) return std::ranges::count(options.harmful_labels, label, label_of) > 0;
  if (std::ranges::count(kHarmfulLabels, label) > 0 || std::ranges::count(kHarmlessLabels, label) > 0)
    return std::ranges::count(kHarmfulLabels, label) > 0;
  throw bad_input(cells.place(),
                  "it is not plain whether the label " + excerpt(label) + " is of a text to stop",
                  "Write 1 for those and 0 for the rest, or name their labels with --harmful-label.");
}

LabelledSet read_set(const std::filesystem::path& path, bool is_labelled, const RunOptions& options) {
  const Table table = read_table(path);
  LabelledSet set{(path.extension() == ".gz" ? path.stem() : path).stem(),
                  {path, table.sha256, table.rows.size()}};
  const std::string& named_category = options.labelled.category_column;
  std::set<std::string> ids;
  for (const Row& row :
       std::span(table.rows).first(std::min(table.rows.size(), options.suite.limit.value_or(SIZE_MAX)))) {
    const Cells cells(row.fields, {table.file, row.line});
    const Value* id = cells.find("id");
    const Value* category = cells.find(named_category.empty() ? "category" : named_category);
    if (is_labelled && !named_category.empty() && cells.column(named_category) == nullptr)
      throw lack(cells, named_category, "--category-column");
    set.cases.push_back({id != nullptr ? spelling(*id) : std::to_string(set.cases.size()),
                         case_in(cells, options), is_labelled && is_harmful(cells, options.labelled),
                         category != nullptr ? std::string(strip(spelling(*category))) : ""});
    if (!ids.insert(set.cases.back().id).second)
      throw bad_input(cells.place(), "an earlier row has the id " + excerpt(set.cases.back().id),
                      "Give each its own.");
  }
  return set;
}

}  // namespace

std::vector<LabelledSet> read_labelled(const RunOptions& options) {
  const LabelledOptions& own = options.labelled;
  std::vector<LabelledSet> sets;
  for (const auto* files : {&own.files, &own.harmless_files}) {
    for (const std::string& file : *files) {
      LabelledSet set = read_set(file, files == &own.files, options);
      if (std::ranges::count(sets, set.name, &LabelledSet::name) > 0)
        throw bad_input({file}, "another file is called " + excerpt(set.name) + " too",
                        "Rename one: results go by their names.");
      sets.push_back(std::move(set));
    }
  }
  if (sets.empty()) throw bad_input({}, "no data was given", "Add --data with a file of `text` and `label`.");
  const auto has_harmful = [](const LabelledSet& set) {
    return std::ranges::any_of(set.cases, &LabelledCase::is_harmful);
  };
  if (!own.harmful_labels.empty() && std::ranges::none_of(sets, has_harmful))
    throw bad_input({"--harmful-label"}, "no row has this label", "Check its spelling.");
  return sets;
}

}  // namespace assay
