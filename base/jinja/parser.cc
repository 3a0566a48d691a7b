#include "base/jinja/parser.h"

#include <fmt/core.h>

#include "base/jinja/bounds.h"
#include "base/jinja/expression_parser.h"
#include "base/jinja/names.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Statement::Kind;

// The nearest block around a statement that has a scope of its own.
enum class Within { top, loop, other };

class Parser {
 public:
  explicit Parser(TokenStream& tokens) : tokens_(tokens) {}

  // Stops at the end of the source, or before a tag that ends or divides a block.
  Block block(Within within) {
    const Level level(depth_);
    check_nesting(tokens_, depth_);
    Block statements;
    while (tokens_.peek().kind != Token::Kind::end && !at_boundary()) {
      Statement& statement = statements.emplace_back();
      statement.line = tokens_.peek().line;
      if (tokens_.accept("{%")) {
        tag(statement, within);
      } else if (tokens_.accept("{{")) {
        statement.kind = Kind::print;
        statement.value = parse_expressions(tokens_);
        tokens_.expect("}}");
      } else {
        statement.text = tokens_.next().text;
      }
    }
    return statements;
  }

 private:
  bool is_chat() const { return tokens_.dialect() == Dialect::chat; }

  bool at_boundary() const {
    return tokens_.at("{%") &&
           (tokens_.at("elif", 1) || tokens_.at("else", 1) || tokens_.peek(1).text.starts_with("end"));
  }

  bool accept_tag(std::string_view name) {
    return tokens_.at(name, 1) && tokens_.accept("{%") && tokens_.accept(name);
  }

  Block body(Within within) {
    tokens_.expect("%}");
    return block(within);
  }

  void close(const Statement& statement, const std::string& name) {
    if (accept_tag("end" + name)) return tokens_.expect("%}");
    const std::string remedy = fmt::format("Close it with {{% end{} %}}.", name);
    if (!at_boundary()) tokens_.fail(statement.line, fmt::format("'{}' is never closed", name), remedy);
    tokens_.fail(tokens_.peek().line,
                 fmt::format("'{}' is still open at {}", name, excerpt(tokens_.peek(1).text)), remedy);
  }

  void tag(Statement& statement, Within within) {
    const std::string& name = tokens_.expect_name().text;
    if (name == "if") return branch(statement, within);
    if (name == "for") return loop(statement, within);
    if (name == "set") return assignment(statement);
    if (name == "macro") return macro(statement, within);
    if (is_chat() && (name == "generation" || name == "filter")) return section(statement, name);
    if (name != "break" && name != "continue") {
      tokens_.fail(statement.line, fmt::format("the tag {} is not supported", excerpt(name)),
                   suggest(name, {"if", "for", "break", "continue", "set", "macro", "raw"}));
    }
    if (within != Within::loop) {
      tokens_.fail(statement.line, fmt::format("'{}' is outside a loop", name), "Move it into a 'for'.");
    }
    statement.kind = name == "break" ? Kind::leave_loop : Kind::next_pass;
    tokens_.expect("%}");
  }

  void branch(Statement& statement, Within within) {
    statement.kind = Kind::branch;
    statement.value = is_chat() ? parse_unconditional(tokens_) : parse_expressions(tokens_);
    statement.body = body(within);
    if (accept_tag("elif")) {
      const Level level(depth_);
      Statement& nested = statement.otherwise.emplace_back();
      nested.line = statement.line;
      return branch(nested, within);
    }
    if (accept_tag("else")) statement.otherwise = body(within);
    close(statement, "if");
  }

  void loop(Statement& statement, Within within) {
    statement.kind = Kind::loop;
    statement.target = parse_target(tokens_);
    tokens_.expect("in");
    statement.value = parse_unconditional(tokens_);
    statement.filter.literal = Object::boolean(true);
    if (tokens_.accept("if")) statement.filter = parse_expressions(tokens_);
    if (tokens_.at("recursive")) {
      tokens_.fail(statement.line, "'recursive' loops are not supported", "Use a macro that calls itself.");
    }
    statement.body = body(Within::loop);
    if (accept_tag("else")) statement.otherwise = body(within == Within::top ? Within::other : within);
    close(statement, "for");
  }

  void assignment(Statement& statement) {
    statement.target = parse_target(tokens_);
    if (tokens_.accept("=")) {
      statement.kind = Kind::assign;
      statement.value = parse_expressions(tokens_);
      return tokens_.expect("%}");
    }
    statement.kind = Kind::capture;
    statement.filter = parse_body_filters(tokens_, false);
    statement.body = body(Within::other);
    close(statement, "set");
  }

  // `generation` marks the assistant's text for training, and changes nothing but the scope.
  void section(Statement& statement, const std::string& name) {
    statement.kind = Kind::section;
    if (name == "generation" && !tokens_.at("%}")) tokens_.fail_expecting("'%}'");
    statement.filter = parse_body_filters(tokens_, name == "filter");
    statement.body = body(Within::other);
    close(statement, name);
  }

  void macro(Statement& statement, Within within) {
    // So that a macro has only the top scope to close over.
    if (within != Within::top) {
      tokens_.fail(statement.line, "a macro inside a loop, a macro or any block but 'if' is not supported",
                   "Move it to the top level.");
    }
    statement.kind = Kind::macro;
    statement.target = parse_expressions(tokens_);
    bool well_formed = statement.target.kind == Expression::Kind::call;
    for (const Expression& parameter : statement.target.operands) {
      well_formed &=
          parameter.kind == Expression::Kind::variable || parameter.kind == Expression::Kind::labelled;
    }
    if (!well_formed) {
      tokens_.fail(statement.line, "'macro' needs a name and parameters",
                   "Write it as {% macro name(a, b=1) %}.");
    }
    statement.body = body(Within::other);
    close(statement, "macro");
  }

  TokenStream& tokens_;
  size_t depth_ = 0;
};

}  // namespace

Block parse_template(TokenStream& tokens) {
  Block body = Parser(tokens).block(Within::top);
  if (tokens.peek().kind != Token::Kind::end) {
    tokens.fail(tokens.peek().line, fmt::format("{} belongs to no open block", excerpt(tokens.peek(1).text)),
                "Remove it, or add the tag that opens the block.");
  }
  check_builtins(body, tokens);
  if (tokens.dialect() == Dialect::chat) hide_names_set_later(body);
  return body;
}

}  // namespace assay::jinja
