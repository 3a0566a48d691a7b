#include "suites/definition/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"

namespace assay {

namespace {

// What the patterns' groups match inside a template's tags.
std::vector<std::string> names_in(const std::string& source, std::initializer_list<const Pattern*> patterns) {
  static const Pattern tags(R"((?s)\{[{%](.*?)[}%]\})", {});
  std::set<std::string_view> names;
  for (const std::string_view tag : tags.find_all(source)) {
    for (const Pattern* pattern : patterns)
      std::ranges::copy(pattern->find_all(tag), std::inserter(names, names.end()));
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> variables_in(const std::string& source) {
  static const Pattern name(R"(([\pL_][\pL\pN_]*))", {});
  return names_in(source, {&name});
}

std::vector<std::string> row_keys_in(const std::string& source) {
  static const Pattern dotted(R"(\brow\.([\pL_][\pL\pN_]*))", {});
  static const Pattern quoted(R"(\brow(?:\[|\.get\()\s*['"]([^'"]*))", {});
  return names_in(source, {&dotted, &quoted});
}

// Those names that the map lacks, each with the one member whose key differs from it in case alone.
Value::Map respelt(const Value& map, const std::vector<std::string>& names) {
  Value::Map found;
  for (const std::string& name : names) {
    const auto is_it = [&](const auto& member) {
      return member.first.size() == name.size() && to_lower(member.first) == to_lower(name);
    };
    if (map.find(name) == nullptr && std::ranges::count_if(map.map(), is_it) == 1)
      found.emplace_back(name, std::ranges::find_if(map.map(), is_it)->second);
  }
  return found;
}

Value with_members(const Value& map, const Value::Map& more) {
  if (more.empty()) return map;
  Value::Map all = map.map();
  for (const auto& [name, value] : more) set_member(all, name, value);
  return all;
}

}  // namespace

Scope Scope::with(const Value::Map& more) const { return {with_members(variables, more), place}; }

Expression::Expression(const Field& field) : field_(field) {
  if (field.value().is_map()) {
    throw field.error(field.name() + " is a map", "Put quotes around a template that starts with '{{'.");
  }
  if (field.value().is_text()) {
    template_.emplace(field.text(), field.place());
    variables_ = variables_in(field.text());
    row_keys_ = row_keys_in(field.text());
  }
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
      return template_->evaluate(in_own_spelling(scope.variables));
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

Value Expression::in_own_spelling(const Value& variables) const {
  Value::Map more = respelt(variables, variables_);
  if (const Value* row = variables.find("row"); !row_keys_.empty() && row != nullptr && row->is_map())
    more.emplace_back("row", with_members(*row, respelt(*row, row_keys_)));
  return with_members(variables, more);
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
