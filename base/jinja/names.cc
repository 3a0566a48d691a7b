#include "base/jinja/names.h"

#include <set>

#include "base/jinja/builtins.h"

namespace assay::jinja {
namespace {

using Kind = Statement::Kind;

void check(const Expression& expression, const TokenStream& tokens, bool in_branch) {
  using enum Expression::Kind;
  in_branch |= expression.kind == conditional;
  for (const Expression& operand : expression.operands) check(operand, tokens, in_branch);
  const Dialect dialect = tokens.dialect();
  if (dialect == Dialect::chat && (in_branch || expression.kind == method)) return;
  try {
    if (expression.kind == filter) filter_named(expression.name, dialect);
    if (expression.kind == test) test_named(expression.name, dialect);
    if (expression.kind == method) check_method_name(expression.name, dialect);
  } catch (const Error& error) {
    tokens.fail(expression.line, error.problem(), error.remedy());
  }
}

void check(const Block& block, const TokenStream& tokens, bool in_branch) {
  for (const Statement& statement : block) {
    const bool is_branch = statement.kind == Kind::branch;
    check(statement.value, tokens, is_branch || in_branch);
    check(statement.target, tokens, false);
    check(statement.filter, tokens, false);
    check(statement.body, tokens, is_branch);
    check(statement.otherwise, tokens, is_branch);
  }
}

// The names that one scope mentions, outside the scopes within it.
class Survey {
 public:
  explicit Survey(const Survey* outer) : outer_(outer) {}

  void hide_in(Block& body) {
    visit(body, false);
    for (Statement* statement : inner_) {
      Survey inner(this);
      if (statement->kind == Kind::loop || statement->kind == Kind::macro) inner.read(statement->target);
      inner.hide_in(statement->body);
      Survey(this).hide_in(statement->otherwise);
    }
    body.insert(body.begin(), hiders_.begin(), hiders_.end());
  }

 private:
  bool knows(const std::string& name) const {
    return names_.contains(name) || (outer_ != nullptr && outer_->knows(name));
  }

  void visit(Block& block, bool in_branch) {
    for (Statement& statement : block) {
      read(statement.value);
      if (statement.kind == Kind::branch) {
        visit(statement.body, true);
        visit(statement.otherwise, true);
        continue;
      }
      if (!statement.body.empty() || !statement.otherwise.empty()) inner_.push_back(&statement);
      if (statement.kind != Kind::loop) write(statement.target, in_branch);
    }
  }

  void read(const Expression& expression) {
    using enum Expression::Kind;
    if (expression.kind == variable || expression.kind == call) names_.insert(expression.name);
    for (const Expression& operand : expression.operands) read(operand);
  }

  void write(const Expression& target, bool in_branch) {
    using enum Expression::Kind;
    if (target.kind == tuple) {
      for (const Expression& part : target.operands) write(part, in_branch);
    } else if (target.kind == variable || target.kind == call) {
      if (!in_branch && !inner_.empty() && !knows(target.name)) hide(target);
      names_.insert(target.name);
    } else {
      read(target);
    }
  }

  void hide(const Expression& target) {
    const Missing missing{.path = target.name, .remedy = "Set it before it is used."};
    hiders_.push_back({.kind = Kind::assign,
                       .target = {.kind = Expression::Kind::variable, .name = target.name},
                       .value = {.literal = Object::undefined(missing, Dialect::chat)}});
  }

  const Survey* outer_;
  std::set<std::string> names_;
  std::vector<Statement*> inner_;  // those with a scope of their own
  Block hiders_;
};

}  // namespace

void check_builtins(const Block& body, const TokenStream& tokens) { check(body, tokens, false); }

void hide_names_set_later(Block& body) { Survey(nullptr).hide_in(body); }

}  // namespace assay::jinja
