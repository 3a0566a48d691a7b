#pragma once

#include <forward_list>
#include <string>

#include "base/jinja/bounds.h"
#include "base/jinja/syntax.h"

namespace assay::jinja {

struct Call;

// The names that one pass of a loop, one call of a macro or the top level has set.
struct Scope {
  Scope* outer = nullptr;
  std::vector<std::pair<std::string_view, Object>> names;

  const Object* find(std::string_view name) const;  // also in the outer scopes
  void set(std::string_view name, const Object& value);
};

// One run of a template. Its errors have no place; `line` tells where the last one arose.
class Evaluator {
 public:
  Evaluator(const Value& variables, Dialect dialect) : variables_(variables), dialect_(dialect) {}

  std::string render(const Block& block) { return capture(block, top_); }
  Object evaluate(const Expression& expression) { return evaluate(expression, top_); }
  int line() const { return line_; }

 private:
  enum class Flow { onward, leave_loop, next_pass };

  // Statements.
  std::string capture(const Block& block, Scope& scope);
  Flow run(const Block& block, Scope& scope, std::string& out);
  Flow run(const Statement& statement, Scope& scope, std::string& out);
  Object filter_body(const Statement& statement, Scope& scope);
  Flow run_loop(const Statement& loop, Scope& scope, std::string& out);
  Object filter_items(const Statement& loop, const Object& source, Scope& scope);
  void assign(const Expression& target, const Object& value, Scope& scope);
  Object call_macro(const Statement& macro, const List& arguments, const Pairs& keywords);
  void spend(size_t steps) const;

  // Expressions.
  Object evaluate(const Expression& expression, Scope& scope);
  Object compute(const Expression& expression, Scope& scope);
  Object look_up(const std::string& name, const Scope& scope);
  Object member(const Expression& expression, Scope& scope);
  Object collect(const Expression& expression, Scope& scope);
  Object compare_chain(const Expression& expression, Scope& scope);
  Object call(const Expression& expression, Scope& scope);
  Object call_method(const std::string& name, Call given) const;
  Object call_function(const std::string& name, Call given, const Scope& scope);

  bool is_chat() const { return dialect_ == Dialect::chat; }

  const Value& variables_;
  Dialect dialect_;
  Budget budget_;
  Scope borrowed_;  // the variables that have been used so far
  Scope top_{.outer = &borrowed_};
  std::forward_list<Pairs> namespaces_;  // owned here, so that one may hold itself without leaking
  size_t namespace_reads_ = 0;
  size_t namespace_writes_ = 0;
  size_t open_macros_ = 0;
  size_t depth_ = 0;
  int line_ = 0;
};

}  // namespace assay::jinja
