#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/jinja/dialect.h"

namespace assay::jinja {

struct Token {
  // Delimiters such as {{ and %} are symbols, without their marks for whitespace control.
  enum class Kind { verbatim, name, string, number, symbol, end };

  Kind kind;
  std::string text;  // a string's value, with its escapes read
  int line;          // from 0
};

// The place that is `line` lines below the start.
Place place_of(const Place& start, int line);

// A template's tokens, with comments dropped and whitespace control applied.
class TokenStream {
 public:
  TokenStream(std::string_view source, Place start, Dialect dialect);

  Dialect dialect() const { return dialect_; }

  const Token& peek(size_t ahead = 0) const;
  const Token& next();

  // A word is a name or a symbol.
  bool at(std::string_view word, size_t ahead = 0) const;
  bool accept(std::string_view word);
  void expect(std::string_view word);
  const Token& expect_name();

  [[noreturn]] void fail(int line, std::string_view problem, std::string_view remedy) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  Place start_;
  Dialect dialect_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
};

}  // namespace assay::jinja
