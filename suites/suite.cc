#include "suites/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "base/digest.h"
#include "base/log.h"
#include "base/text.h"
#include "suites/items/row_reader.h"

namespace assay {
namespace {

DataFile describe(const Table& table) { return {table.file, table.sha256, table.rows.size()}; }

ShotPolicy shot_policy(const SuiteDefinition& definition, std::optional<size_t> asked) {
  ShotPolicy policy = definition.shots;
  if (!asked || *asked == policy.count) return policy;
  if (policy.fixed) {
    log_warning(fmt::format("{} always runs with {} shots; --shots does not apply to it", definition.name,
                            policy.count));
  } else {
    policy.count = *asked;
  }
  return policy;
}

// The flag settles what a definition leaves open; it must not misread a suite that knows its own format.
AnswerFormat answer_format(const SuiteDefinition& definition, const SuiteOptions& options) {
  const AnswerFormat own = definition.answer_format;
  return own == AnswerFormat::automatic ? options.answer_format.value_or(own) : own;
}

void add_subset(Suite& suite, const SuiteDefinition& definition, const Subset& subset,
                const ShotPolicy& policy, const SuiteOptions& options) {
  const auto load = [&](const Split& split) {
    Table table = load_split(split, subset.variables, {definition.folder, options.data});
    suite.files.push_back(describe(table));
    return table;
  };
  const Table test = load(definition.test_rows);
  const bool own_pool = policy.count > 0 && !definition.shot_rows.empty();
  const Table shot_rows = own_pool ? load(definition.shot_rows) : Table();

  const AnswerFormat format = answer_format(definition, options);
  const RowReader items(definition, subset, test, format);
  const RowReader shots = own_pool ? RowReader(definition, subset, shot_rows, format) : items;
  ShotPicker picker(policy, own_pool ? shot_rows : test, options.seed);
  std::unordered_map<size_t, std::string> shot_texts;  // pools are large, and mostly unused

  std::unordered_map<std::string, int> line_of_id;
  for (size_t row = 0; row < std::min(test.rows.size(), options.limit.value_or(SIZE_MAX)); ++row) {
    std::string lead;
    for (const size_t shot : picker.pick(test.rows[row].fields)) {
      if (!shot_texts.contains(shot)) shot_texts[shot] = shots.shot(shot);
      lead += shot_texts[shot];
    }
    const Item& item = suite.items.emplace_back(items.item(row, lead));
    const int line = test.rows[row].line;
    if (const auto [first, is_new] = line_of_id.try_emplace(item.id, line); !is_new) {
      throw bad_input({test.file, line},
                      fmt::format("the id {} is also on line {}", excerpt(item.id), first->second),
                      "Give every row an id of its own.");
    }
  }
}

// Mistakes in a template that would give a score, but not the one that was meant.
void warn_of_doubtful_prompts(const SuiteDefinition& definition, const std::vector<Item>& items) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(items, holds); };
  const auto runs_on = [](const Item& item) {
    return !item.question.empty() && strip_right(item.question) == item.question &&
           std::isalnum(static_cast<unsigned char>(item.target[0])) != 0;
  };
  if (definition.type == TaskType::completion && all(runs_on)) {
    log_warning(
        definition.place.file +
        ": the target follows the prompt with no space between; start it with one if it is a new word");
  }
  const std::string& first = items.front().question;
  if (definition.prompt && items.size() > 1 && !first.empty() &&
      all([&](const Item& item) { return item.question == first; })) {
    log_warning(definition.place.file +
                ": every item has the same prompt; a column is written as {{ name }}");
  }
}

}  // namespace

Suite load_suite(const SuiteDefinition& definition, const SuiteOptions& options) {
  const ShotPolicy policy = shot_policy(definition, options.shots);
  Suite suite{.name = definition.name,
              .definition_digest = sha256(definition.source),
              .shots = policy.count,
              .metrics = definition.metrics};
  for (const Subset& subset : definition.subsets) {
    if (!subset.name.empty()) suite.subsets.push_back(subset.name);
    add_subset(suite, definition, subset, policy, options);
  }
  warn_of_doubtful_prompts(definition, suite.items);
  return suite;
}

std::vector<DataFile> fetch_suite(const SuiteDefinition& definition, const std::filesystem::path& folder) {
  std::vector<DataFile> files;
  for (const Subset& subset : definition.subsets) {
    for (const Split* split : {&definition.test_rows, &definition.shot_rows}) {
      if (const auto table = fetch_split(*split, subset.variables, folder)) files.push_back(describe(*table));
    }
  }
  return files;
}

}  // namespace assay
