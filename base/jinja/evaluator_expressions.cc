#include <fmt/core.h>

#include <algorithm>

#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/builtins.h"
#include "base/jinja/evaluator.h"
#include "base/jinja/formatting.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/sandbox.h"
#include "base/text.h"
#include "base/value.h"

namespace assay::jinja {
namespace {

using Kind = Expression::Kind;

// The expression as a message names it, with "..." for whatever is not part of a path.
std::string path_of(const Expression& expression) {
  switch (expression.kind) {
    case Kind::variable: return expression.name;
    case Kind::literal: return repr(expression.literal);
    case Kind::sign: return expression.name + path_of(expression.operands[0]);
    case Kind::attribute: return path_of(expression.operands[0]) + "." + to_text(expression.literal);
    case Kind::index: return path_of(expression.operands[0]) + "[" + path_of(expression.operands[1]) + "]";
    case Kind::method: return path_of(expression.operands[0]) + "." + expression.name + "(...)";
    default: return "(...)";
  }
}

Object apply_sign(std::string_view sign, const Object& number) {
  if (!number.is_number()) refuse_kind("put a sign before", number, "Convert it with '| int' or '| float'.");
  return calculate("*", Object::integer(sign == "-" ? -1 : 1), number);
}

void spread_keywords(const Object& map, Pairs& keywords) {
  if (!map.is(Object::Kind::map)) refuse_kind("apply '**' to", map, "Give a map.");
  for (const auto& [name, value] : map.pairs()) {
    if (!name.is(Object::Kind::text)) refuse_kind("name an argument by", name, "Put the key in quotes.");
    if (find_key(keywords, name) != nullptr)
      refuse("the argument " + excerpt(name.text()) + " is given twice", "Leave one out.");
    keywords.emplace_back(name, value);
  }
}

}  // namespace

Object Evaluator::evaluate(const Expression& expression, Scope& scope) {
  const Level level(depth_);
  line_ = std::max(line_, expression.line);
  Object result = compute(expression, scope);
  spend(1 + result.steps());
  return result;
}

Object Evaluator::compute(const Expression& expression, Scope& scope) {
  const auto operand = [&](size_t index) { return evaluate(expression.operands[index], scope); };
  switch (expression.kind) {
    case Kind::literal: break;
    case Kind::variable: return look_up(expression.name, scope);
    case Kind::list:
    case Kind::tuple:
    case Kind::map: return collect(expression, scope);
    case Kind::attribute:
    case Kind::index: return member(expression, scope);
    case Kind::slice: {
      const std::array parts = {operand(0), operand(1), operand(2), operand(3)};
      return slice(parts[0], parts[1], parts[2], parts[3]);
    }
    case Kind::call:
    case Kind::method:
    case Kind::filter:
    case Kind::test: return call(expression, scope);
    case Kind::labelled:
    case Kind::spread: return operand(0);
    case Kind::sign: return apply_sign(expression.name, operand(0));
    case Kind::arithmetic: {
      const Object left = operand(0);
      if (is_chat() && expression.name == "%" && left.is(Object::Kind::text))
        return format_percent(left, operand(1));
      return calculate(expression.name, left, operand(1));
    }
    case Kind::comparison: return compare_chain(expression, scope);
    case Kind::negation: return Object::boolean(!is_true(operand(0)));
    case Kind::conjunction:
    case Kind::disjunction: {
      const Object left = operand(0);
      return is_true(left) == (expression.kind == Kind::disjunction) ? left : operand(1);
    }
    case Kind::conditional: return operand(is_true(operand(1)) ? 0 : 2);
  }
  return expression.literal;
}

Object Evaluator::look_up(const std::string& name, const Scope& scope) {
  if (const Object* value = scope.find(name)) return *value;
  if (const Value* value = variables_.find(name)) {
    return borrowed_.names.emplace_back(name, Object::borrow(*value)).second;
  }
  if (is_chat()) {
    if (find_function(name, dialect_) != nullptr) return Object::function();
    refuse_python_variable(name, open_macros_ > 0);
    return Object::undefined({.path = name, .remedy = "Test it with 'is defined' first."}, dialect_);
  }
  Missing missing{
      .path = name, .name = name, .remedy = "There are no variables here; set it with {% set %}."};
  for (const auto& variable : variables_.map()) missing.known.push_back(variable.first);
  for (const Scope* level = &scope; level != &borrowed_; level = level->outer) {
    for (const auto& local : level->names) missing.known.emplace_back(local.first);
  }
  return Object::undefined(std::move(missing), dialect_);
}

Object Evaluator::member(const Expression& expression, Scope& scope) {
  const Object owner = evaluate(expression.operands[0], scope);
  const bool dotted = expression.kind == Kind::attribute;
  // Jinja2 prefers the method to a key of the same name, and would print its address.
  if (dotted && find_method(owner, expression.name, dialect_) != nullptr) {
    refuse(excerpt(path_of(expression)) + " is a method",
           fmt::format("Call it with (), or write ['{}'] for a key of that name.", expression.name));
  }
  if (dotted && is_chat()) refuse_python_attribute(owner, expression.name);
  if (owner.is(Object::Kind::space)) ++namespace_reads_;
  const Object key = dotted ? expression.literal : evaluate(expression.operands[1], scope);
  if (auto found = find_member(owner, key)) return *std::move(found);
  return missing_member(
      owner, key,
      dotted ? path_of(expression)
             : path_of(expression.operands[0]) + "[" + (key.is_defined() ? repr(key) : "...") + "]",
      dialect_);
}

Object Evaluator::collect(const Expression& expression, Scope& scope) {
  List items;
  for (const Expression& operand : expression.operands) items.push_back(evaluate(operand, scope));
  if (expression.kind == Kind::list) return Object::list(std::move(items));
  if (expression.kind == Kind::tuple) return Object::sequence(Object::Kind::tuple, std::move(items));
  Pairs pairs;
  for (size_t i = 0; i < items.size(); i += 2) set_key(pairs, items[i], items[i + 1]);
  return Object::map(std::move(pairs));
}

Object Evaluator::compare_chain(const Expression& expression, Scope& scope) {
  Object left = evaluate(expression.operands[0], scope);
  for (const Expression& link : std::span(expression.operands).subspan(1)) {
    Object right = evaluate(link, scope);
    if (!compare(link.name, left, right)) return Object::boolean(false);
    left = std::move(right);
  }
  return Object::boolean(true);
}

Object Evaluator::call(const Expression& expression, Scope& scope) {
  const std::string& name = expression.name;
  const bool has_subject = expression.kind != Kind::call;
  Call given{.dialect = dialect_};
  if (has_subject) given.subject = evaluate(expression.operands[0], scope);
  for (const Expression& argument : std::span(expression.operands).subspan(has_subject ? 1 : 0)) {
    const Object value = evaluate(argument, scope);
    if (argument.kind == Kind::labelled) {
      set_key(given.keywords, Object::text(argument.name), value);
    } else if (argument.kind == Kind::spread) {
      spread_keywords(value, given.keywords);
    } else {
      given.arguments.push_back(value);
    }
  }

  if (expression.builtin != nullptr) return invoke(*expression.builtin, std::move(given));
  if (expression.kind == Kind::method) return call_method(name, std::move(given));
  if (expression.kind == Kind::call) return call_function(name, std::move(given), scope);
  const auto named = expression.kind == Kind::filter ? filter_named : test_named;
  return invoke(named(name, dialect_), std::move(given));
}

Object Evaluator::call_method(const std::string& name, Call given) const {
  const Builtin* method = find_method(given.subject, name, dialect_);
  if (method == nullptr) {
    check_method_name(name, dialect_);
    refuse_kind(fmt::format("call '{}' on", name), given.subject, "Convert it first, as with '| string'.");
  }
  if (is_chat()) refuse_method_keywords(name, given.keywords);
  return invoke(*method, std::move(given));
}

Object Evaluator::call_function(const std::string& name, Call given, const Scope& scope) {
  if (const Object* local = scope.find(name)) {
    if (local->is(Object::Kind::macro))
      return call_macro(local->definition(), given.arguments, given.keywords);
    if (is_chat()) refuse_kind("call " + excerpt(name) + ", which is", *local, "Rename the variable.");
  }
  const Builtin* function = find_function(name, dialect_);
  if (function == nullptr) {
    refuse(fmt::format("the function {} is not supported", excerpt(name)),
           "Call range, dict, namespace, raise_exception or a macro defined above; for a length, write '| "
           "length'.");
  }
  Object result = invoke(*function, std::move(given));
  if (name != "namespace") return result;
  if (is_chat()) {
    for (const auto& attribute : result.pairs()) refuse_private_name(attribute.first);
  }
  return Object::space(namespaces_.emplace_front(result.pairs()));
}

}  // namespace assay::jinja
