#include "suites/generation/outputs_file.h"

#include <fmt/core.h>

#include <set>

#include "base/log.h"
#include "base/text.h"
#include "suites/data/table.h"
#include "suites/items/item.h"

namespace assay {
namespace {

constexpr const char* kForm = R"(Write each line as {"id": "0", "outputs": ["text"]}.)";

const Value* cell_of(const Row& row, std::string_view column) {
  for (const auto& [name, value] : row.fields.map()) {
    if (to_lower(strip(name)) == column && !value.is_null()) return &value;
  }
  return nullptr;
}

std::vector<std::string> outputs_of(const Row& row, const Place& place) {
  const Value* cell = cell_of(row, "outputs");
  if (cell == nullptr || *cell == Value(Value::List()))
    throw bad_input(place, "there are no 'outputs'", kForm);
  std::vector<std::string> outputs;
  for (const Value& output : cell->one_or_many()) {
    const auto text = scalar_text(output);
    if (!text)
      throw bad_input(place, fmt::format("an output is {}, not text", describe(output.kind())), kForm);
    outputs.push_back(*text);
  }
  return outputs;
}

std::vector<size_t> cut_off_in(const Row& row) {
  std::vector<size_t> places;
  const Value* cell = cell_of(row, "finish_reasons");
  if (cell == nullptr) return places;
  const Value::List reasons = cell->one_or_many();
  for (size_t i = 0; i < reasons.size(); ++i) {
    if (reasons[i] == Value("length")) places.push_back(i);
  }
  return places;
}

// A run's journal says what was asked. Another file's column of that name may hold anything.
std::string question_of(const Row& row) {
  const Value* question = cell_of(row, "question");
  return question != nullptr && question->is_text() && cell_of(row, "digest") != nullptr ? question->text()
                                                                                         : "";
}

}  // namespace

OutputsFile::OutputsFile(const std::filesystem::path& path, const std::string& suite) {
  std::error_code ignored;
  const Table table = read_table(is_directory(path, ignored) ? path / "items.jsonl" : path);
  file_ = table.file;
  digest_ = table.sha256;
  const Value* first_cell = cell_of(table.rows.front(), "outputs");
  if (table.header_line > 0 && first_cell != nullptr &&
      (first_cell->text().starts_with("[\"") || first_cell->text().starts_with("['")))
    log_warning(file_ +
                ": a cell is one output, though these look like lists; for several samples, use JSON Lines");
  for (const Row& row : table.rows) {
    if (const Value* owner = cell_of(row, "suite"); owner != nullptr && *owner != Value(suite)) continue;
    if (const Value* status = cell_of(row, "status");
        status != nullptr && *status == Value("error") && cell_of(row, "outputs") == nullptr)
      continue;
    const Place place{file_, row.line};
    const Value* cell = cell_of(row, "id");
    const auto id = cell == nullptr ? std::nullopt : scalar_text(*cell);
    if (!id) throw bad_input(place, "there is no 'id'", kForm);
    const auto [first, is_new] = by_id_.try_emplace(
        std::string(strip(*id)), Entry{outputs_of(row, place), cut_off_in(row), row.line, question_of(row)});
    if (is_new) continue;
    throw bad_input(place, fmt::format("the id {} is also on line {}", excerpt(*id), first->second.line),
                    "Put all of an item's samples in one list.");
  }
}

const OutputsFile::Entry& OutputsFile::entry_of(const Item& item) const {
  const auto found = by_id_.find(std::string(strip(item.id)));
  if (found == by_id_.end()) {
    throw bad_input({file_},
                    fmt::format("there is no output for the item {}, of {}", excerpt(item.id),
                                to_string(item.scope.place)),
                    "Add it, or score only the first items with --limit. Unless the data has an id column, "
                    "ids count rows from 0.");
  }
  return found->second;
}

const std::vector<std::string>& OutputsFile::of(const Item& item) const {
  const auto& [outputs, cut_off, line, question] = entry_of(item);
  if (!question.empty() && question != item.question) {
    throw bad_input({file_, line},
                    fmt::format("its item {} asked {}, and the suite's asks {}", excerpt(item.id),
                                excerpt(question), excerpt(item.question)),
                    "Use the suite and the data of that run.");
  }
  const size_t turns = 1 + item.follow_ups.size();
  if (turns == 1 || outputs.size() == turns) return outputs;
  throw bad_input({file_, line}, fmt::format("there are {} outputs for {} turns", outputs.size(), turns),
                  "Give one for each turn.");
}

void OutputsFile::expect_only(const std::vector<Item>& items) const {
  std::set<std::string_view> known;
  for (const Item& item : items) known.insert(strip(item.id));
  for (const auto& [id, entry] : by_id_) {
    if (!known.contains(id))
      throw bad_input({file_, entry.line}, "no item has the id " + excerpt(id),
                      "Remove the line, or check that the file is for this suite.");
  }
}

}  // namespace assay
