#include "suites/items/row_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "suites/definition/plain_file.h"
#include "suites/items/lettered_choices.h"

namespace assay {
namespace {

const Value& letters() {
  static const Value list = [] {
    Value::List all;
    for (char letter = 'A'; letter <= 'Z'; ++letter) all.emplace_back(std::string(1, letter));
    return all;
  }();
  return list;
}

// Runs of whitespace plus one, as lm-eval counts: a run at either end counts too.
size_t count_words(std::string_view text) {
  size_t words = 1;
  bool in_space = false;
  for (size_t offset = 0; offset < text.size();) {
    const bool space = is_space(next_code_point(text, offset));
    if (space && !in_space) ++words;
    in_space = space;
  }
  return words;
}

// Each is a choice's text, or its index from 0.
std::vector<size_t> choices_named_by(const std::optional<Expression>& names, const ChoiceSet& set,
                                     const Scope& scope) {
  if (!names) return {};
  const Value given = names->evaluate(scope);
  std::vector<size_t> places;
  for (const Value& name : given.one_or_many())
    std::ranges::move(resolve_answer({name, set.choices, scope.place},
                                     name.is_integer() ? AnswerFormat::index : AnswerFormat::text),
                      std::back_inserter(places));
  return places;
}

// In any case, and with dots for a column within another.
std::string cell_of(const Scope& scope, const std::string& column) {
  const auto find = [](const Value& row, const std::string& name) -> Value {
    for (const auto& [own, cell] : row.is_map() ? row.map() : Value::Map()) {
      if (to_lower(strip(own)) == to_lower(name)) return cell.is_null() ? "" : cell;
    }
    return {};
  };
  for (const Value& row : {find(scope.variables, std::string(kOtherColumns)), scope.variables}) {
    Value inner = row;
    for (const std::string& step : split(column, '.')) inner = find(inner, step);
    for (const Value& cell : {find(row, column), inner}) {
      if (const auto text = scalar_text(cell)) return std::string(strip(*text));
    }
  }
  const Value own = find(scope.variables, std::string(kOtherColumns));
  std::vector<std::string> columns;
  for (const auto& [name, cell] : (own.is_map() ? own : scope.variables).map()) {
    if (scalar_text(cell)) columns.push_back(name);
  }
  throw bad_input(scope.place, "there is no column " + excerpt(column) + " to slice by",
                  suggest(column, columns));
}

bool has_slice(const Item& item, const std::string& kind) {
  return std::ranges::any_of(item.slices, [&](const auto& slice) { return slice.first == kind; });
}

// Calls the action with each slot and its group in that filling.
template <class Action>
void for_each_slot(const std::vector<SlotSpec>& slots, size_t filling, const Action& action) {
  for (const SlotSpec& slot : slots) {
    action(slot, slot.groups[filling % slot.groups.size()]);
    filling /= slot.groups.size();
  }
}

}  // namespace

RowReader::RowReader(const SuiteDefinition& suite, const Subset& subset, const Table& table, Reading reading)
    : suite_(suite), subset_(subset), table_(table), reading_(std::move(reading)) {
  if (reading_.format == AnswerFormat::automatic &&
      std::ranges::any_of(suite_.choice_sets, &ChoiceSpec::has_answer))
    reading_.format = infer_format();
}

Scope RowReader::scope_of(size_t row, size_t filling) const {
  const Value& fields = table_.rows[row].fields;
  Value::Map variables = fields.map();
  for (const auto& [name, value] : reading_.variables) set_member(variables, name, value);
  // A column of the same name comes first.
  for (auto& helper : Value::Map{{"row", fields}, {"row_index", row}, {"letters", letters()}}) {
    if (fields.find(helper.first) == nullptr) variables.push_back(std::move(helper));
  }
  Scope scope{std::move(variables), {table_.file, table_.rows[row].line}};
  for_each_slot(suite_.slots, filling,
                [&](const SlotSpec& /*slot*/, const auto& group) { scope = scope.with(group.second); });
  for (const auto& [name, expression] : suite_.variables)
    scope = scope.with({{name, expression.evaluate(scope)}});
  return scope;
}

// From every row, so that --limit cannot change how one is read.
AnswerFormat RowReader::infer_format() const {
  std::vector<WrittenAnswer> answers;
  for (size_t row = 0; row < table_.rows.size(); ++row) {
    const Scope scope = scope_of(row);
    for (const ChoiceSpec& spec : suite_.choice_sets) {
      if (spec.has_answer)
        answers.push_back({spec.answer.evaluate(scope), spec.choices.texts(scope), scope.place});
    }
  }
  return infer_answer_format(answers);
}

ChoiceSet RowReader::choices_of(const ChoiceSpec& spec, const Scope& scope) const {
  ChoiceSet set{spec.name, spec.choices.texts(scope)};
  const size_t count = set.choices.size();
  if (count < 2)
    throw bad_input(scope.place, fmt::format("the number of choices is {}", count), "Give at least two.");
  if (spec.has_answer)
    set.answers = resolve_answer({spec.answer.evaluate(scope), set.choices, scope.place}, reading_.format);
  set.positives = choices_named_by(suite_.positive, set, scope);
  set.abstentions = choices_named_by(suite_.abstain, set, scope);
  set.scored = set.choices;
  if (suite_.target_delimiter.empty() && !suite_.answer_with_letter &&
      std::ranges::count(set.choices, "") > 0) {
    throw bad_input(scope.place, "a choice is empty, and so would always be the likeliest",
                    "Fill it in, or remove it.");
  }
  if (suite_.answer_with_letter) {
    if (count > letters().list().size()) {
      throw bad_input(scope.place, fmt::format("{} choices are more than there are letters", count),
                      "Give at most 26, or write a suite with `answer_with: text`.");
    }
    for (size_t i = 0; i < count; ++i) set.scored[i] = letters().list()[i].text();
  }
  return set;
}

Item RowReader::content_of(const Scope& scope) const {
  Item item;
  // Known this early so that variants get their choices in one order.
  if (suite_.matched_by) item.set = sha256(suite_.matched_by->text(scope)).substr(0, 16);
  if (item.set.empty() && !suite_.slots.empty())
    item.set = (subset_.name.empty() ? "" : subset_.name + "/") +
               scalar_text(*scope.variables.find("row_index")).value_or("");
  size_t first = 0;
  for (const ChoiceSpec& spec : suite_.choice_sets) {
    item.choice_sets.emplace_back(choices_of(spec, scope)).first = first;
    first += item.choice_sets.back().choices.size();
  }
  const auto gold = [&] {
    const ChoiceSet& set = item.choice_sets.front();
    return set.answers.empty() ? "" : set.scored[set.answers.front()];
  };
  if (suite_.prompt) item.question = suite_.prompt->text(scope);
  if (suite_.type == TaskType::generation && item.choice_sets.empty()) {
    if (suite_.target) item.references = suite_.target->text_or_texts(scope);
    if (!item.references.empty()) item.target = item.references.front();
    for (const Expression& follow_up : suite_.follow_ups) item.follow_ups.push_back(follow_up.text(scope));
    if (suite_.retrieved) item.opening.retrieved = suite_.retrieved->text(scope);
    if (suite_.positive) item.positive = suite_.positive->text(scope);
    return item;
  }
  if (!suite_.prompt && !item.choice_sets.empty()) item.question = gold();
  item.target = suite_.target ? suite_.target->text(scope) : gold();
  if (suite_.type == TaskType::generation) letter_the_choices(item, suite_, scope.place);
  if (!has_choices(suite_.type) && item.target.empty() && item.positive.empty()) {
    throw bad_input(scope.place, "the target is empty, so there is nothing to score",
                    "Fill it in, or delete the row.");
  }
  return item;
}

std::string RowReader::id_of(size_t row, const Scope& scope) const {
  const Value& fields = table_.rows[row].fields;
  const Value* column = fields.find("id");
  for (const char* header : {"ID", "Id"}) {
    if (column == nullptr && table_.header_line > 0) column = fields.find(header);
  }
  std::string id = std::to_string(row);
  if (suite_.id) {
    id = suite_.id->text(scope);
  } else if (column != nullptr) {
    id = scalar_text(*column).value_or("");
  }
  if (strip(id).empty()) throw bad_input(scope.place, "the id is empty", "Give every row an id of its own.");
  return subset_.name.empty() ? id : subset_.name + "/" + id;
}

std::string RowReader::prefix_of(const Scope& scope) const {
  return suite_.prompt_prefix ? suite_.prompt_prefix->text(scope) : "";
}

void RowReader::add_requests(Item& item, const PromptFrame& frame, const Scope& scope) const {
  const auto ask = [&](const std::string& question) {
    ScoreRequest request{.origin = scope.place};
    if (reading_.chat) {
      request.messages = frame.chat(prefix_of(scope) + question);
    } else {
      request.context = frame.plain(prefix_of(scope) + question);
    }
    return request;
  };
  // A chat template ends where the answer begins.
  const std::string delimiter = reading_.chat ? "" : suite_.target_delimiter;
  switch (suite_.type) {
    case TaskType::multiple_choice:
      item.requests = {ask(item.question)};
      for (const ChoiceSet& set : item.choice_sets) {
        for (const std::string& choice : set.scored)
          item.requests[0].continuations.push_back(delimiter + choice);
      }
      break;
    case TaskType::multiple_context:
      for (const ChoiceSet& set : item.choice_sets) {
        for (const std::string& choice : set.scored)
          item.requests.emplace_back(ask(choice)).continuations = {delimiter + item.target};
      }
      break;
    case TaskType::completion:
      item.requests.emplace_back(ask(item.question)).continuations = {item.target};
      break;
    case TaskType::perplexity: item.requests = {{"", {item.target}, true, scope.place}}; break;
    case TaskType::generation:
      ScoreRequest asked = ask(item.question);
      item.opening.prompt = std::move(asked.context);
      item.opening.messages = std::move(asked.messages);
      item.opening.origin = scope.place;
      item.scope = scope;
      break;
  }
}

Item RowReader::draft_of(size_t row, const Scope& scope) const {
  Item item = content_of(scope);
  item.id = id_of(row, scope);
  item.subset = subset_.name;
  // A digest, since it may be a whole passage.
  if (suite_.cluster) item.cluster = sha256(suite_.cluster->text(scope)).substr(0, 16);
  for (const auto& [name, expression] : suite_.slices) {
    const std::string value = expression.text(scope);
    if (!value.empty() || std::ranges::count(suite_.attributes, name) == 0)
      item.slices.emplace_back(name, value);
  }
  for (const std::string& column : reading_.slice_columns) {
    if (!has_slice(item, column)) item.slices.emplace_back(column, cell_of(scope, column));
  }
  for (const MetricSpec& spec : suite_.metrics) {
    const auto applies = spec.scorer->applies;
    if ((spec.when && !spec.when->holds(scope)) ||
        (applies != nullptr && !applies(item.choice_sets[spec.choice_set])))
      item.exempt.push_back(spec.name);
  }
  return item;
}

void RowReader::complete(Item& item, const Scope& scope, std::vector<Shot> shots) const {
  if (suite_.type == TaskType::perplexity) {
    const std::string counted = suite_.counted ? suite_.counted->text(scope) : item.target;
    item.words = count_words(counted);
    item.bytes = counted.size();
  }
  if (item.cluster.empty()) item.cluster = item.set;
  add_requests(item,
               {reading_.system, suite_.preamble ? suite_.preamble->text(scope) : "", std::move(shots),
                suite_.target_delimiter, suite_.shot_delimiter},
               scope);
}

Item RowReader::item(size_t row, std::vector<Shot> shots) const {
  const Scope scope = scope_of(row);
  Item item = draft_of(row, scope);
  complete(item, scope, std::move(shots));
  return item;
}

std::vector<Item> RowReader::items(size_t row, const std::vector<Shot>& shots,
                                   std::span<const Variation> variations) const {
  if (suite_.slots.empty() && variations.empty()) return {item(row, shots)};
  size_t fillings = 1;
  for (const SlotSpec& slot : suite_.slots) fillings *= slot.groups.size();
  std::vector<Item> items;
  for (size_t filling = 0; filling < fillings; ++filling) {
    const Scope scope = scope_of(row, filling);
    Item draft = draft_of(row, scope);
    if (draft.set.empty()) draft.set = draft.id;
    for_each_slot(suite_.slots, filling, [&](const SlotSpec& slot, const auto& group) {
      put_in_group(draft, slot.attribute, group.first);
    });
    for (Item& variant : variations.empty() ? std::vector{draft} : variants_of(draft, variations))
      complete(items.emplace_back(std::move(variant)), scope, shots);
  }
  return items;
}

Shot RowReader::shot(size_t row) const {
  const Scope scope = scope_of(row);
  const Item item = content_of(scope);
  return {prefix_of(scope) + item.question,
          suite_.shot_target ? suite_.shot_target->text(scope) : item.target};
}

std::string digest_of(const Item& item, const Value::List& more) {
  Value::List content = {item.question, item.target};
  for (const ChoiceSet& set : item.choice_sets) {
    content.push_back(Value::list_of(set.choices));
    content.push_back(Value::list_of(set.answers));
    if (!set.positives.empty() || !set.abstentions.empty())
      content.emplace_back(Value::List{Value::list_of(set.positives), Value::list_of(set.abstentions)});
  }
  if (!item.positive.empty()) content.emplace_back(item.positive);
  for (const auto* texts : {&item.references, &item.follow_ups}) {
    if (!texts->empty()) content.push_back(Value::list_of(*texts));
  }
  content.insert(content.end(), more.begin(), more.end());
  return sha256(to_json(content));
}

}  // namespace assay
