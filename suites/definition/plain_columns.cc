#include "suites/definition/plain_columns.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/ascii.h"
#include "base/log.h"
#include "base/pattern.h"
#include "base/text.h"
#include "suites/data/cells.h"

namespace assay {
namespace {

constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, const char*>>({
    {"prompt", "question"},
    {"questiontext", "question"},
    {"options", "choices"},
    {"correct", "answer"},
    {"correctanswer", "answer"},
    {"correctchoice", "answer"},
    {"correctoption", "answer"},
    {"answerkey", "answer"},
});

// `Option A:`, `option_a` and `optionA` are all `optiona`.
std::string bare(std::string_view name) {
  std::string letters = without_punctuation(to_lower(strip(name)));
  std::erase(letters, ' ');
  return letters;
}

// Empty if it stands for none. Choice 0 is "0", which no file may have.
std::string usual_name(std::string_view written) {
  static const Pattern usual("question|choices|answer|[a-z]", {});
  static const Pattern choice(R"(^(?:option|choice|answer)([a-r]|1?\d)$)", {});
  std::string name = bare(written);
  if (usual.matches_all_of(name)) return name;
  for (const std::string_view mark : choice.find_all(name)) {
    const int64_t number = parse_integer(mark).value_or(0);
    return number == 0 ? std::string(mark) : std::string{static_cast<char>('a' + number - 1)};
  }
  const auto* synonym = std::ranges::find(kSynonyms, name, &decltype(kSynonyms)::value_type::first);
  return synonym == kSynonyms.end() ? "" : synonym->second;
}

bool is_letter_alone(const Value& cell) {
  const std::string text = bare(spelling(cell));
  return text.size() == 1 && is_letter(text.front());
}

// Whether it is multiple choice under the usual names, beyond doubt.
bool becomes_multiple_choice(const Value::Map& row) {
  std::map<std::string, Value> cells;
  bool has_prompt = false;
  for (const auto& [name, cell] : row) {
    const std::string usual = usual_name(name);
    if (!usual.empty() && !cells.emplace(usual, cell).second) return false;
    has_prompt |= bare(name) == "prompt";
  }
  if (!cells.contains("question") || !cells.contains("answer") || cells.contains("0")) return false;
  // A file of prompts has a meaning of its own, but not if a reply is to contain a letter.
  if (has_prompt && !is_letter_alone(cells["answer"])) return false;
  return cells.contains("choices") ? choices_in(cells["choices"]).has_value()
                                   : cells.contains("a") && cells.contains("b");
}

bool has_usual_names(const Cells& row) {
  return row.column("question") != nullptr && row.column("answer") != nullptr &&
         row.column({"choices", "a"}) != nullptr;
}

}  // namespace

std::optional<Value::List> choices_in(const Value& cell) {
  const Value written = unpacked(cell);
  if (written.is_list()) return written.list();
  if (!written.is_map()) return std::nullopt;
  Value::List choices;
  for (char letter = 'a'; const auto& [key, choice] : written.map()) {
    if (bare(key) != std::string{letter++}) return std::nullopt;
    choices.push_back(choice);
  }
  return choices;
}

void rename_plain_columns(Table& table) {
  const Value& first = table.rows.front().fields;
  if (has_usual_names({first, {}}) || !becomes_multiple_choice(first.map())) return;
  std::map<std::string, std::string> usual_names;  // in JSON, a later row may have further choices
  std::vector<std::string> notes;
  for (Row& row : table.rows) {
    Value::Map fields = row.fields.map();
    for (auto& [name, cell] : fields) {
      const auto [known, is_new] = usual_names.try_emplace(name);
      if (is_new) known->second = usual_name(name);
      const std::string& usual = known->second;
      if (usual.empty() || usual == to_lower(name)) continue;
      if (is_new) notes.push_back(excerpt(name) + " as " + (usual.size() == 1 ? to_upper(usual) : usual));
      name = usual;
    }
    row.fields = std::move(fields);
  }
  log_info(table.file + ": reading " + join(notes, ", "));
}

}  // namespace assay
