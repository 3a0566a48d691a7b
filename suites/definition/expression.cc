#include "suites/definition/expression.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"

namespace assay {

namespace {

// Also under the spelling that the source gives a name, where just one differs from that in case alone.
Value::Map respelt(const Value& variables, const std::string& source) {
  static const Pattern names(R"([\pL_][\pL\pN_]*)", {});
  Value::Map all = variables.map();
  for (const std::string_view name : names.find_matches(source)) {
    const auto is_it = [wanted = to_lower(name)](const auto& variable) {
      return to_lower(variable.first) == wanted;
    };
    if (std::ranges::count_if(variables.map(), is_it) == 1)
      set_member(all, name, std::ranges::find_if(variables.map(), is_it)->second);
  }
  return all;
}

Value evaluate_in_any_case(const Template& compiled, const Field& source, const Value& variables) {
  try {
    return compiled.evaluate(variables);
  } catch (const Error&) {
    Value::Map more = respelt(variables, source.text());
    if (more.size() == variables.map().size()) throw;
    return compiled.evaluate(std::move(more));
  }
}

}  // namespace

Scope Scope::with(const Value::Map& more) const {
  Value::Map all = variables.map();
  for (const auto& [name, value] : more) set_member(all, name, value);
  return {std::move(all), place};
}

Expression::Expression(const Field& field) : field_(field) {
  if (field.value().is_map()) {
    throw field.error(field.name() + " is a map", "Put quotes around a template that starts with '{{'.");
  }
  if (field.value().is_text()) template_.emplace(field.text(), field.place());
  if (field.value().is_list()) {
    for (const Field& item : field.items()) {
      // Its spelling is lost by now: 1.50 would be scored as 1.5, and true as True.
      if (item.value().is_boolean() || item.value().kind() == Value::Kind::real) {
        throw item.error(fmt::format("{} is {}, not text", item.name(), describe(item.value().kind())),
                         "Put quotes around it.");
      }
      items_.emplace_back(item);
    }
  }
}

Value Expression::evaluate(const Scope& scope) const {
  if (template_) {
    try {
      return evaluate_in_any_case(*template_, field_, scope.variables);
    } catch (const Error& failure) {
      throw error(scope, failure.problem(), failure.remedy());
    }
  }
  if (items_.empty()) return field_.value();
  Value::List values;
  for (const Expression& item : items_) values.push_back(item.evaluate(scope));
  return values;
}

std::string Expression::text(const Scope& scope) const { return as_text(evaluate(scope), scope); }

bool Expression::holds(const Scope& scope) const {
  const Value value = evaluate(scope);
  if (value.is_boolean()) return value.boolean();
  throw error(scope, fmt::format("true or false is needed, not {}", describe(value.kind())),
              R"(Write one comparison, such as "{{ year > 2020 }}".)");
}

std::vector<std::string> Expression::text_or_texts(const Scope& scope) const {
  const Value value = evaluate(scope);
  std::vector<std::string> texts;
  for (const Value& item : value.one_or_many()) texts.push_back(as_text(item, scope));
  return texts;
}

std::vector<std::string> Expression::texts(const Scope& scope) const {
  const Value list = evaluate(scope);
  if (!list.is_list()) {
    throw error(scope, fmt::format("a list is needed, not {}", describe(list.kind())),
                R"(Name a column that holds a list, or write one out: ["{{ A }}", "{{ B }}"].)");
  }
  std::vector<std::string> texts;
  for (const Value& item : list.list()) texts.push_back(as_text(item, scope));
  return texts;
}

std::string Expression::as_text(const Value& value, const Scope& scope) const {
  if (auto text = scalar_text(value)) return *std::move(text);
  throw error(scope, fmt::format("text is needed, not {}", describe(value.kind())),
              "Mend the row, or make the template turn it into text.");
}

Error Expression::error(const Scope& scope, const std::string& problem, const std::string& remedy) const {
  return bad_input(scope.place,
                   fmt::format("{} (for {} at {})", problem, field_.name(), to_string(field_.place())),
                   remedy);
}

std::optional<Expression> optional_expression(const Field& map, std::string_view key) {
  const auto field = map.find(key);
  return field ? std::optional(Expression(*field)) : std::nullopt;
}

std::optional<std::string> scalar_text(const Value& value) {
  if (value.is_text()) return value.text();
  if (value.is_boolean()) return value.boolean() ? "True" : "False";
  if (value.is_number()) return to_json(value);
  return std::nullopt;
}

}  // namespace assay
