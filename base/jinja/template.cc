#include "base/jinja/template.h"

#include "base/jinja/evaluator.h"
#include "base/jinja/lexer.h"
#include "base/jinja/parser.h"

namespace assay {
namespace {

const jinja::Expression* sole_expression(const jinja::Block& body) {
  using enum jinja::Statement::Kind;
  const bool then_newline = body.size() == 2 && body[1].kind == verbatim && body[1].text == "\n";
  return (body.size() == 1 || then_newline) && body[0].kind == print ? &body[0].value : nullptr;
}

template <class Action>
auto run(const Value& variables, const Place& start, jinja::Dialect dialect, Action action) {
  jinja::Evaluator evaluator(variables, dialect);
  try {
    return action(evaluator);
  } catch (const Error& error) {
    throw bad_input(jinja::place_of(start, evaluator.line()), error.problem(), error.remedy());
  }
}

}  // namespace

struct Template::Program {
  jinja::Block body;
  Place start;
  jinja::Dialect dialect;
};

Template::Template(std::string_view source, Place start, jinja::Dialect dialect) {
  jinja::TokenStream tokens(source, start, dialect);
  program_ =
      std::make_shared<const Program>(Program{jinja::parse_template(tokens), std::move(start), dialect});
}

std::string Template::render(const Value& variables) const {
  return run(variables, program_->start, program_->dialect,
             [&](jinja::Evaluator& evaluator) { return evaluator.render(program_->body); });
}

Value Template::evaluate(const Value& variables) const {
  const jinja::Expression* expression = sole_expression(program_->body);
  if (expression == nullptr) return render(variables);
  return run(variables, program_->start, program_->dialect,
             [&](jinja::Evaluator& evaluator) { return jinja::to_value(evaluator.evaluate(*expression)); });
}

}  // namespace assay
