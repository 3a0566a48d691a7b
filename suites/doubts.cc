#include "suites/doubts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/log.h"
#include "base/text.h"

namespace assay {
namespace {

void warn(const Place& place, std::string_view doubt) {
  log_warning(fmt::format("{}: {}", to_string(place), doubt));
}

void warn_if_bare(const Expression& expression, const Row& row) {
  const Field& field = expression.field();
  if (!field.value().is_text()) return;
  std::string_view name = strip(field.value().text());
  if (name.starts_with('{') && name.ends_with('}')) name = strip(name.substr(1, name.size() - 2));
  // A letter may well be the answer, and a column too.
  if (name.size() < 2 || row.fields.find(name) == nullptr) return;
  warn(field.place(), fmt::format("{} is the same text for every row; for the column, write \"{{{{ {} }}}}\"",
                                  field.name(), name));
}

void warn_if_escape_is_literal(const Field& field, std::string_view text) {
  if (text.find("\\n") == std::string_view::npos || text.find('\n') != std::string_view::npos) return;
  warn(field.place(), field.name() + " has a backslash and an n; for a line break, put it in double quotes");
}

}  // namespace

void warn_of_bare_columns(const SuiteDefinition& definition, const Row& row) {
  for (const auto* expression : {&definition.target, &definition.shot_target, &definition.cluster,
                                 &definition.preamble, &definition.positive, &definition.matched_by}) {
    if (expression->has_value()) warn_if_bare(expression->value(), row);
  }
  for (const ChoiceSpec& spec : definition.choice_sets) warn_if_bare(spec.answer, row);
  for (const auto& [name, expression] : definition.slices) warn_if_bare(expression, row);
}

void warn_of_doubtful_prompts(const SuiteDefinition& definition, const std::vector<Item>& items) {
  if (!definition.prompt) return;
  const Field& prompt = definition.prompt->field();
  const auto all = [&](const auto& holds) { return std::ranges::all_of(items, holds); };
  const auto runs_on = [](const Item& item) {
    return !item.question.empty() && strip_right(item.question) == item.question && is_alnum(item.target[0]);
  };
  if (definition.type == TaskType::completion && all(runs_on))
    warn(prompt.place(),
         "the target follows the prompt with no space between; start it with one if it is a new word");
  const std::string& first = items.front().question;
  if (items.size() > 1 && !first.empty() && all([&](const Item& item) { return item.question == first; }))
    warn(prompt.place(), "every item has the same prompt; a column is written as {{ name }}");

  const std::string source = prompt.value().is_text() ? prompt.text() : "";
  if (definition.type == TaskType::multiple_choice && items.front().requests.front().messages.empty() &&
      definition.target_delimiter == " " && (source.ends_with(' ') || source.ends_with(":\n")))
    warn(prompt.place(),
         "the prompt ends in a space or a line break, and a space goes before each choice too; remove it, "
         "or start a block with |-");
  // Elsewhere it may well be quoted code.
  if (source.find("}}\\n") != std::string::npos || source.find("\\n{{") != std::string::npos)
    warn_if_escape_is_literal(prompt, source);
  if (const auto stop = definition.generation ? definition.generation->root.find("stop") : std::nullopt) {
    for (const Field& text : stop->one_or_many()) warn_if_escape_is_literal(text, text.text());
  }
}

}  // namespace assay
