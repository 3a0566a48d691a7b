#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "base/jinja/template.h"

namespace assay {

// The variables that a suite's templates see, and the row that they came from.
struct Scope {
  Value variables;
  Place place;

  // With further variables, which hide any of the same name.
  Scope with(const Value::Map& more) const;
};

// A value in a suite's YAML that depends on the row: a template, a list of them, or a constant.
// Its errors name the row as well as the key.
class Expression {
 public:
  explicit Expression(const Field& field);

  const Field& field() const { return field_; }

  // A template that is one `{{ expression }}` keeps that expression's type.
  Value evaluate(const Scope& scope) const;
  std::string text(const Scope& scope) const;
  bool holds(const Scope& scope) const;
  // Numbers among them become text.
  std::vector<std::string> texts(const Scope& scope) const;
  std::vector<std::string> text_or_texts(const Scope& scope) const;

 private:
  Error error(const Scope& scope, const std::string& problem, const std::string& remedy) const;
  // A header may be in any case.
  Value in_own_spelling(const Value& variables) const;
  std::string as_text(const Value& value, const Scope& scope) const;

  Field field_;
  std::optional<Template> template_;
  std::vector<std::string> variables_;  // that the template may name
  std::vector<std::string> row_keys_;
  std::vector<Expression> items_;
};

std::optional<Expression> optional_expression(const Field& map, std::string_view key);

// Text as it stands; a number or a boolean as it is written; nothing for anything else.
std::optional<std::string> scalar_text(const Value& value);

}  // namespace assay
