#include "suites/definition/plain_columns.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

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

// Empty if it stands for none.
std::string usual_name(const std::string& bare_name) {
  static const Pattern usual("question|choices|answer|[a-h]", {});
  static const Pattern choice("(?:option|choice|answer)[a-h1-8]", {});
  if (usual.matches_all_of(bare_name)) return bare_name;
  if (choice.matches_all_of(bare_name)) {
    const char mark = bare_name.back();
    return {mark < 'a' ? static_cast<char>(mark - '1' + 'a') : mark};
  }
  const auto* synonym = std::ranges::find(kSynonyms, bare_name, &decltype(kSynonyms)::value_type::first);
  return synonym == kSynonyms.end() ? "" : synonym->second;
}

// From each name as it is written.
std::map<std::string, std::string> new_names_for(const Value::Map& row) {
  std::set<std::string> taken;
  for (const auto& [name, cell] : row) taken.insert(to_lower(strip(name)));
  const auto is_complete = [&] {
    return taken.contains("question") && taken.contains("answer") &&
           (taken.contains("choices") || taken.contains("a"));
  };
  if (is_complete()) return {};

  static const Pattern zeroth("(?:option|choice|answer)0", {});
  std::map<std::string, std::string> renamed;
  for (const auto& [name, cell] : row) {
    if (zeroth.matches_all_of(bare(name))) return {};  // so the first is not number 1
    const std::string usual = usual_name(bare(name));
    if (usual.empty() || (usual == "choices" && !choices_in(cell))) continue;
    if (taken.insert(usual).second) renamed[name] = usual;
  }
  return is_complete() ? renamed : decltype(renamed)();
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
  const std::map<std::string, std::string> renamed = new_names_for(table.rows.front().fields.map());
  if (renamed.empty()) return;
  const bool has_letters =
      std::ranges::any_of(renamed, [](const auto& names) { return names.second == "a"; });
  for (Row& row : table.rows) {
    Value::Map fields = row.fields.map();
    for (auto& [name, cell] : fields) {
      if (const auto known = renamed.find(name); known != renamed.end()) {
        name = known->second;
      } else if (const std::string letter = has_letters ? usual_name(bare(name)) : ""; letter.size() == 1) {
        name = letter;  // in JSON, a later row may have more choices than the first
      }
    }
    row.fields = std::move(fields);
  }
}

}  // namespace assay
