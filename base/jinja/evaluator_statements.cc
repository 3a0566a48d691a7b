#include <fmt/core.h>

#include "base/jinja/access.h"
#include "base/jinja/bounds.h"
#include "base/jinja/evaluator.h"
#include "base/jinja/operators.h"
#include "base/jinja/printing.h"
#include "base/jinja/sandbox.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

constexpr size_t kNamesPerStep = 16;

void emit(std::string& out, std::string_view text) {
  Budget::spend_bytes(text.size());
  check_size(out.append(text).size());
}

}  // namespace

const Object* Scope::find(std::string_view name) const {
  Budget::spend(names.size() / kNamesPerStep);
  for (const auto& [known, value] : names) {
    if (known == name) return &value;
  }
  return outer != nullptr ? outer->find(name) : nullptr;
}

void Scope::set(std::string_view name, const Object& value) {
  Budget::spend(names.size() / kNamesPerStep);
  for (auto& [known, held] : names) {
    if (known == name) {
      held = value;
      return;
    }
  }
  names.emplace_back(name, value);
}

std::string Evaluator::capture(const Block& block, Scope& scope) {
  std::string out;
  run(block, scope, out);
  return out;
}

Evaluator::Flow Evaluator::run(const Block& block, Scope& scope, std::string& out) {
  const Level level(depth_);
  for (const Statement& statement : block) {
    line_ = statement.line;
    spend(1);
    if (const Flow flow = run(statement, scope, out); flow != Flow::onward) return flow;
  }
  return Flow::onward;
}

Evaluator::Flow Evaluator::run(const Statement& statement, Scope& scope, std::string& out) {
  using Kind = Statement::Kind;
  switch (statement.kind) {
    case Kind::verbatim: emit(out, statement.text); break;
    case Kind::print: emit(out, to_text(evaluate(statement.value, scope))); break;
    case Kind::branch:
      return run(is_true(evaluate(statement.value, scope)) ? statement.body : statement.otherwise, scope,
                 out);
    case Kind::loop: return run_loop(statement, scope, out);
    case Kind::leave_loop: return Flow::leave_loop;
    case Kind::next_pass: return Flow::next_pass;
    case Kind::assign: assign(statement.target, evaluate(statement.value, scope), scope); break;
    case Kind::capture: assign(statement.target, filter_body(statement, scope), scope); break;
    case Kind::section: {
      const Object text = filter_body(statement, scope);
      if (!text.is(Object::Kind::text)) refuse_kind("end a 'filter' in", text, "Add '| string'.");
      emit(out, text.text());
      break;
    }
    case Kind::macro: scope.set(statement.target.name, Object::macro(statement)); break;
  }
  return Flow::onward;
}

Object Evaluator::filter_body(const Statement& statement, Scope& scope) {
  Scope inner{.outer = &scope};
  inner.set(kBodyText, Object::text(capture(statement.body, inner)));
  return evaluate(statement.filter, inner);
}

Evaluator::Flow Evaluator::run_loop(const Statement& loop, Scope& scope, std::string& out) {
  const Object source = iterate(evaluate(loop.value, scope));
  const size_t reads = namespace_reads_;
  const Object items = filter_items(loop, source, scope);
  const bool filter_has_state = namespace_reads_ != reads;
  const size_t writes = namespace_writes_;

  Scope pass{.outer = &scope};
  bool any_finished = false;  // Jinja2 runs `else` unless some pass reached the end of the body
  for (size_t position = 0; position < items.items().size(); ++position) {
    pass.names.clear();
    pass.set("loop", Object::loop(items, position));
    assign(loop.target, items.items()[position], pass);
    const Flow flow = run(loop.body, pass, out);
    if (flow == Flow::leave_loop) break;
    // Jinja2 filters as it goes, and how far it looks ahead depends on which of `loop`'s attributes are read.
    if (filter_has_state && namespace_writes_ != writes) {
      line_ = loop.line;
      refuse("a loop's 'if' that reads a namespace is not supported when the body changes one",
             "Move the condition into an {% if %} in the body.");
    }
    any_finished |= flow == Flow::onward;
  }
  pass.names.clear();
  return any_finished ? Flow::onward : run(loop.otherwise, pass, out);
}

Object Evaluator::filter_items(const Statement& loop, const Object& source, Scope& scope) {
  Scope pass{.outer = &scope};
  List kept;
  for (const Object& item : source.items()) {
    assign(loop.target, item, pass);
    if (is_true(evaluate(loop.filter, pass))) kept.push_back(item);
  }
  return Object::list(std::move(kept));
}

void Evaluator::assign(const Expression& target, const Object& value, Scope& scope) {
  if (target.kind == Expression::Kind::variable) return scope.set(target.name, value);
  if (target.kind == Expression::Kind::attribute) {
    const Object owner = evaluate(target.operands[0], scope);
    if (!owner.is(Object::Kind::space))
      refuse_kind("set an attribute of", owner, "Make it with namespace().");
    if (is_chat()) refuse_private_name(target.literal);
    ++namespace_writes_;
    return set_key(owner.attributes(), target.literal, value);
  }
  spend(target.operands.size());
  const Object parts = iterate(value);
  if (parts.items().size() != target.operands.size()) {
    refuse(fmt::format("cannot unpack {} of length {} into {} names", describe(value), parts.items().size(),
                       target.operands.size()),
           "Give one name for each item.");
  }
  for (size_t i = 0; i < target.operands.size(); ++i) assign(target.operands[i], parts.items()[i], scope);
}

Object Evaluator::call_macro(const Statement& macro, const List& arguments, const Pairs& keywords) {
  const std::vector<Expression>& parameters = macro.target.operands;
  const int caller_line = line_;
  const Level level(open_macros_);
  spend(parameters.size());
  Scope scope{.outer = &top_};
  size_t used = 0;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::string& name = parameters[i].name;
    if (const Object* given = i < arguments.size() ? &arguments[i] : find_key(keywords, Object::text(name))) {
      scope.set(name, *given);
      ++used;
    } else if (parameters[i].operands.empty()) {
      scope.set(name, Object::undefined({.path = name, .remedy = "Pass it to '" + macro.target.name + "'."},
                                        dialect_));
    } else {
      scope.set(name, evaluate(parameters[i].operands[0], scope));
    }
  }
  line_ = caller_line;
  if (used != arguments.size() + keywords.size()) {
    std::vector<std::string> names;
    names.reserve(scope.names.size());
    for (const auto& parameter : scope.names) names.emplace_back(parameter.first);
    refuse(fmt::format("'{}' is given an argument that it does not take", macro.target.name),
           fmt::format("Call it as {}({}).", macro.target.name, join(names, ", ")));
  }
  const std::string text = capture(macro.body, scope);
  line_ = caller_line;
  return Object::text(text);
}

void Evaluator::spend(size_t steps) const {
  if (depth_ > kMostRecursion) {
    refuse("macros call one another too deeply", "Look for a macro that calls itself without end.");
  }
  Budget::spend(steps);
}

}  // namespace assay::jinja
