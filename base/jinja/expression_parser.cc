#include "base/jinja/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/jinja/bounds.h"
#include "base/jinja/builtins.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Expression::Kind;

bool is_constant(const Expression& expression) {
  return expression.kind != Kind::variable && expression.kind != Kind::call &&
         std::ranges::all_of(expression.operands, is_constant);
}

// Recursive descent, with the rules in order from the loosest binding to the tightest.
class ExpressionParser {
 public:
  using Rule = Expression (ExpressionParser::*)();

  explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

  Expression tuple_of(Rule rule) {
    Expression first = (this->*rule)();
    if (!tokens_.at(",")) return first;
    Expression tuple = wrap(Kind::tuple, std::move(first));
    while (tokens_.accept(",") && !at_any({")", "}}", "%}", "=", "in"})) adopt(tuple, (this->*rule)());
    return tuple;
  }

  Expression conditional() {
    const Level level(depth_);
    check_nesting(tokens_, depth_);
    Expression value = disjunction();
    while (tokens_.accept("if")) {
      value = wrap(Kind::conditional, std::move(value));
      adopt(value, disjunction());
      adopt(value, tokens_.accept("else") ? conditional() : Expression{.literal = Object::no_else()});
    }
    return value;
  }

  Expression disjunction() { return chain(Kind::disjunction, {"or"}, &ExpressionParser::conjunction); }
  Expression accessed() { return accesses(primary()); }

  Expression body_filters(bool bare) {
    Expression value = node(Kind::variable, kBodyText);
    for (; bare || tokens_.accept("|"); bare = false) {
      value = filter(std::move(value));
      // Jinja2 looks names up here in ways that vary with the tag.
      if (!std::all_of(value.operands.begin() + 1, value.operands.end(), is_constant)) {
        tokens_.fail(value.line, "a block's filter with a variable argument is not supported",
                     "Assign the block with {% set %}, and filter it afterwards.");
      }
    }
    return value;
  }

 private:
  Expression conjunction() { return chain(Kind::conjunction, {"and"}, &ExpressionParser::negation); }
  Expression negation() {
    return tokens_.at("not") ? prefixed(Kind::negation, &ExpressionParser::negation) : comparison();
  }

  Expression comparison() {
    Expression first = sum();
    if (!at_comparison()) return first;
    Expression links = wrap(Kind::comparison, std::move(first));
    while (at_comparison()) {
      Expression link = node(Kind::labelled, tokens_.next().text);
      if (link.name == "not") link.name += " " + tokens_.next().text;
      adopt(link, sum());
      adopt(links, std::move(link));
    }
    return links;
  }

  Expression sum() { return chain(Kind::arithmetic, {"+", "-"}, &ExpressionParser::concatenation); }
  Expression concatenation() { return chain(Kind::arithmetic, {"~"}, &ExpressionParser::product); }
  Expression product() { return chain(Kind::arithmetic, {"*", "/", "//", "%"}, &ExpressionParser::power); }
  // Unlike Python's, Jinja's ** groups from the left and binds more loosely than a sign.
  Expression power() { return chain(Kind::arithmetic, {"**"}, &ExpressionParser::filtered); }

  Expression filtered() {
    Expression value = signed_value();
    while (at_any({"|", "is"}))
      value = tokens_.next().text == "|" ? filter(std::move(value)) : test(std::move(value));
    return value;
  }

  Expression filter(Expression subject) {
    Expression applied = builtin(Kind::filter, std::move(subject), find_filter);
    if (tokens_.at("(")) arguments(applied);
    return applied;
  }

  Expression test(Expression subject) {
    const bool negated = tokens_.accept("not");
    Expression applied = builtin(Kind::test, std::move(subject), find_test);
    if (tokens_.at("(")) {
      arguments(applied);
    } else if (tokens_.peek().kind == Token::Kind::symbol ? at_any({"[", "{"})
                                                          : !at_any({"and", "or", "if", "else"})) {
      adopt(applied, accessed());
    }
    if (negated) return wrap(Kind::negation, std::move(applied));
    return applied;
  }

  Expression signed_value() {
    return at_any({"-", "+"}) ? prefixed(Kind::sign, &ExpressionParser::signed_value) : accessed();
  }

  Expression accesses(Expression value) {
    if (value.kind == Kind::variable && tokens_.at("(")) {
      value.kind = Kind::call;
      arguments(value);
    }
    while (at_any({".", "["}))
      value = tokens_.next().text == "." ? dotted(std::move(value)) : subscript(std::move(value));
    return value;
  }

  Expression dotted(Expression owner) {
    Expression member = wrap(Kind::attribute, std::move(owner));
    if (tokens_.peek().kind == Token::Kind::number) {
      member.literal = number(tokens_.next());
      return member;
    }
    const Token& name = tokens_.expect_name();
    member.name = name.text;
    member.literal = Object::text(name.text);
    if (tokens_.at("(")) {
      member.kind = Kind::method;
      arguments(member);
    }
    return member;
  }

  Expression subscript(Expression owner) {
    Expression member = wrap(Kind::index, std::move(owner));
    adopt(member, tokens_.at(":") ? Expression() : conditional());
    if (tokens_.at(":")) {
      member.kind = Kind::slice;
      while (member.operands.size() < 4) {
        adopt(member, tokens_.accept(":") && !at_any({":", "]"}) ? conditional() : Expression());
      }
    }
    tokens_.expect("]");
    return member;
  }

  void arguments(Expression& call) {
    tokens_.expect("(");
    for (bool first = true; more_before(")", first); first = false) {
      if (!first && call.operands.back().kind == Kind::spread) tokens_.fail_expecting("')'");
      if (tokens_.dialect() == Dialect::chat && tokens_.accept("**")) {
        adopt(call, wrap(Kind::spread, conditional()));
      } else if (at_any({"*", "**"})) {
        tokens_.fail(call.line, "unpacking arguments with '*' is not supported", "Write each argument out.");
      } else if (tokens_.at("=", 1)) {
        Expression keyword = node(Kind::labelled, tokens_.expect_name().text);
        tokens_.expect("=");
        adopt(keyword, conditional());
        adopt(call, std::move(keyword));
      } else if (!first && call.operands.back().kind == Kind::labelled) {
        tokens_.fail_expecting("another name=value");
      } else {
        adopt(call, conditional());
      }
    }
  }

  Expression primary() {
    if (tokens_.accept("[")) return collection(Kind::list, "]");
    if (tokens_.accept("{")) return collection(Kind::map, "}");
    if (tokens_.accept("(")) {
      Expression inner = tokens_.at(")") ? node(Kind::tuple) : tuple_of(&ExpressionParser::conditional);
      tokens_.expect(")");
      return inner;
    }
    Expression value = node(Kind::literal);
    if (tokens_.peek().kind == Token::Kind::number) {
      value.literal = number(tokens_.next());
    } else if (tokens_.peek().kind == Token::Kind::string) {
      std::string text;
      while (tokens_.peek().kind == Token::Kind::string) text += tokens_.next().text;
      value.literal = Object::text(text);
    } else if (tokens_.peek().kind != Token::Kind::name) {
      tokens_.fail_expecting("a value");
    } else if (at_any({"true", "True", "false", "False", "none", "None"})) {
      const std::string word = to_lower(tokens_.next().text);
      value.literal = word == "none" ? Object::none() : Object::boolean(word == "true");
    } else {
      value.kind = Kind::variable;
      value.name = tokens_.next().text;
    }
    return value;
  }

  Expression collection(Kind kind, std::string_view closing) {
    Expression items = node(kind);
    while (more_before(closing, items.operands.empty())) {
      adopt(items, conditional());
      if (kind != Kind::map) continue;
      tokens_.expect(":");
      adopt(items, conditional());
    }
    return items;
  }

  Object number(const Token& token) const {
    std::string digits = token.text;
    std::erase(digits, '_');
    if (digits.find_first_of(".eE") == std::string::npos) {
      if (const auto whole = parse_integer(digits)) return Object::integer(*whole);
    } else if (const auto real = parse_real(digits)) {
      return Object::real(*real);
    }
    tokens_.fail(token.line, fmt::format("the number {} is out of range", excerpt(digits)),
                 "Keep it within 64 bits.");
  }

  Expression chain(Kind kind, std::initializer_list<std::string_view> symbols, Rule operand) {
    Expression left = (this->*operand)();
    while (at_any(symbols)) {
      left = wrap(kind, std::move(left));
      left.name = tokens_.next().text;
      adopt(left, (this->*operand)());
    }
    return left;
  }

  Expression prefixed(Kind kind, Rule operand) {
    const Level level(depth_);
    check_nesting(tokens_, depth_);
    Expression applied = node(kind, tokens_.next().text);
    adopt(applied, (this->*operand)());
    return applied;
  }

  Expression builtin(Kind kind, Expression subject, const Builtin* (*find)(std::string_view, Dialect)) {
    Expression applied = wrap(kind, std::move(subject));
    applied.name = tokens_.expect_name().text;
    applied.builtin = find(applied.name, tokens_.dialect());
    return applied;
  }

  // Reads the comma before the next item, or else the closing bracket.
  bool more_before(std::string_view closing, bool first) {
    if (!first && !tokens_.at(closing) && !tokens_.accept(","))
      tokens_.fail_expecting("',' or " + excerpt(closing));
    return !tokens_.accept(closing);
  }

  bool at_any(std::initializer_list<std::string_view> words) const {
    for (const std::string_view word : words) {
      if (tokens_.at(word)) return true;
    }
    return false;
  }

  bool at_comparison() const {
    return at_any({"==", "!=", "<", "<=", ">", ">=", "in"}) || (tokens_.at("not") && tokens_.at("in", 1));
  }

  Expression node(Kind kind, std::string_view name = {}) const {
    return {.kind = kind, .line = tokens_.peek().line, .name = std::string(name)};
  }

  Expression wrap(Kind kind, Expression&& operand) const {
    Expression parent = node(kind);
    adopt(parent, std::move(operand));
    return parent;
  }

  void adopt(Expression& parent, Expression&& operand) const {
    parent.height = std::max(parent.height, operand.height + 1);
    check_nesting(tokens_, parent.height);
    parent.operands.push_back(std::move(operand));
  }

  TokenStream& tokens_;
  size_t depth_ = 0;
};

bool is_assignable(const Expression& target) {
  if (target.kind == Kind::attribute) return target.operands[0].kind == Kind::variable;
  for (const Expression& part : target.operands) {
    if (!is_assignable(part)) return false;
  }
  return target.kind == Kind::variable || target.kind == Kind::tuple;
}

}  // namespace

Expression parse_expressions(TokenStream& tokens) {
  return ExpressionParser(tokens).tuple_of(&ExpressionParser::conditional);
}

Expression parse_unconditional(TokenStream& tokens) {
  return ExpressionParser(tokens).tuple_of(&ExpressionParser::disjunction);
}

Expression parse_body_filters(TokenStream& tokens, bool bare) {
  return ExpressionParser(tokens).body_filters(bare);
}

Expression parse_target(TokenStream& tokens) {
  Expression target = ExpressionParser(tokens).tuple_of(&ExpressionParser::accessed);
  if (is_assignable(target)) return target;
  tokens.fail(target.line, "this cannot be assigned to", "Assign to a name, or to a namespace's attribute.");
}

void check_nesting(const TokenStream& tokens, size_t depth) {
  if (depth <= kMostNesting) return;
  tokens.fail(tokens.peek().line, fmt::format("the template is nested more than {} deep", kMostNesting),
              "Break it into steps with {% set %}.");
}

}  // namespace assay::jinja
