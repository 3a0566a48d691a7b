#include "base/jinja/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/ascii.h"
#include "base/jinja/bounds.h"
#include "base/jinja/strings.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

using Kind = Token::Kind;

constexpr size_t kNowhere = std::string_view::npos;

bool is_name_byte(char byte) {
  return is_alnum(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

bool eat(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

class Lexer {
 public:
  Lexer(std::string_view source, const Place& start, Dialect dialect)
      : source_(source),
        rest_(source),
        counted_(source.data()),
        start_(start),
        chat_(dialect == Dialect::chat) {}

  std::vector<Token> run() {
    for (read_verbatim(next_opening()); !rest_.empty(); read_verbatim(next_opening())) {
      if (rest_.starts_with("{#")) {
        skip_comment();
      } else if (std::string_view body = rest_; eat_bare_tag(body, "raw")) {
        read_raw(body);
      } else {
        read_tag();
      }
    }
    add(Kind::end, 0);
    return std::move(tokens_);
  }

 private:
  char at(size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }

  int line() {
    line_ += static_cast<int>(std::count(counted_, rest_.data(), '\n'));
    counted_ = rest_.data();
    return line_;
  }

  [[noreturn]] void fail(std::string problem, std::string remedy) {
    throw bad_input(place_of(start_, line()), std::move(problem), std::move(remedy));
  }

  void add(Kind kind, size_t size) {
    tokens_.push_back({kind, std::string(rest_.substr(0, size)), line()});
    rest_.remove_prefix(size);
  }

  // Also eats what a minus before the delimiter asks to drop, or the newline that trim_blocks drops.
  bool eat_closing(std::string_view& text, std::string_view delimiter) const {
    std::string_view rest = text;
    const bool strips = eat(rest, "-");
    const bool keeps = !strips && eat(rest, "+");
    if (!eat(rest, delimiter)) return false;
    if (chat_ && keeps && delimiter == "}}") return false;
    if (chat_ && !keeps && delimiter != "}}") eat(rest, "\n");
    text = strips ? strip_left(rest) : rest;
    return true;
  }

  // Eats the whole of a tag that holds only this word.
  bool eat_bare_tag(std::string_view& text, std::string_view word) const {
    std::string_view rest = text;
    if (!eat(rest, "{%")) return false;
    if (!eat(rest, "-")) eat(rest, "+");
    rest = strip_left(rest);
    if (!eat(rest, word)) return false;
    rest = strip_left(rest);
    if (chat_ && word == "raw" && rest.starts_with('+')) return false;
    const bool untrimmed = word == "raw" && eat(rest, "%}");  // trim_blocks spares this one tag
    if (!untrimmed && !eat_closing(rest, "%}")) return false;
    text = rest;
    return true;
  }

  size_t next_opening() const {
    size_t offset = rest_.find('{');
    while (offset != kNowhere && std::string_view("{%#").find(at(offset + 1)) == kNowhere) {
      offset = rest_.find('{', offset + 1);
    }
    return std::min(offset, rest_.size());
  }

  // lstrip_blocks: how much of the next `size` bytes is left, if the tag after them loses its indent.
  size_t without_indent(size_t size) const {
    const size_t line_start = rest_.substr(0, size).rfind('\n') + 1;
    const size_t offset = source_.size() - rest_.size() + line_start;
    const bool starts_line = offset == 0 || source_[offset - 1] == '\n';
    return starts_line && strip_left(rest_.substr(line_start, size - line_start)).empty() ? line_start : size;
  }

  void read_verbatim(size_t size) {
    size_t kept = size;
    if (at(size + 2) == '-') {
      kept = strip_right(rest_.substr(0, size)).size();
    } else if (chat_ && size < rest_.size() && at(size + 1) != '{' && at(size + 2) != '+') {
      kept = without_indent(size);
    }
    if (kept > 0) add(Kind::verbatim, kept);
    rest_.remove_prefix(size - kept);
  }

  void skip_comment() {
    const size_t body = at(2) == '-' || at(2) == '+' ? 3 : 2;
    const size_t end = rest_.find("#}", body);
    if (end == kNowhere) fail("a comment is never closed", "Close it with '#}'.");
    rest_.remove_prefix(end > body ? end - 1 : end);
    if (eat_closing(rest_, "#}")) return;
    rest_.remove_prefix(1);
    eat_closing(rest_, "#}");
  }

  void read_raw(std::string_view body) {
    for (size_t end = body.find("{%"); end != kNowhere; end = body.find("{%", end + 1)) {
      if (std::string_view after = body.substr(end); eat_bare_tag(after, "endraw")) {
        rest_ = body;
        read_verbatim(end);
        rest_ = after;
        return;
      }
    }
    fail("'raw' is never closed", "Close it with {% endraw %}.");
  }

  void read_tag() {
    const std::string closing = at(1) == '{' ? "}}" : "%}";
    add(Kind::symbol, 2);
    const Token opening = tokens_.back();
    if (!eat(rest_, "-")) eat(rest_, "+");
    int open_braces = 0;  // inside a map, }} closes two maps and not the tag
    for (rest_ = strip_left(rest_); !rest_.empty(); rest_ = strip_left(rest_)) {
      if (const int here = line(); open_braces <= 0 && eat_closing(rest_, closing)) {
        tokens_.push_back({Kind::symbol, closing, here});
        return;
      }
      open_braces += at(0) == '{' ? 1 : at(0) == '}' ? -1 : 0;
      read_token();
    }
    throw bad_input(place_of(start_, opening.line), fmt::format("'{}' is never closed", opening.text),
                    fmt::format("Close it with '{}'.", closing));
  }

  void read_token() {
    if (at(0) == '\'' || at(0) == '"') return read_string();
    if (is_digit(at(0))) return add(Kind::number, number_size());
    if (is_name_byte(at(0))) return add(Kind::name, name_size());
    for (const std::string_view pair : {"==", "!=", "<=", ">=", "//", "**"}) {
      if (rest_.starts_with(pair)) return add(Kind::symbol, 2);
    }
    add(Kind::symbol, 1);
  }

  size_t name_size() const {
    size_t size = 0;
    for (size_t next = 0; is_name_byte(at(size)) && !is_space(next_code_point(rest_, next));) size = next;
    return size;
  }

  size_t number_size() const {
    const auto after_digits = [&](size_t end) {
      while (is_digit(at(end)) || (at(end) == '_' && is_digit(at(end + 1)))) ++end;
      return end;
    };
    size_t size = after_digits(0);
    if (tokens_.back().text == ".") return size;  // rows.0.1 is two indices
    if (at(size) == '.' && is_digit(at(size + 1))) size = after_digits(size + 1);
    const size_t exponent = size + (at(size + 1) == '+' || at(size + 1) == '-' ? 2 : 1);
    return (at(size) == 'e' || at(size) == 'E') && is_digit(at(exponent)) ? after_digits(exponent) : size;
  }

  void read_string() {
    const char quote = at(0);
    size_t end = 1;
    while (end < rest_.size() && at(end) != quote) end += at(end) == '\\' ? 2 : 1;
    if (end >= rest_.size()) fail("a string is never closed", fmt::format("Close it with {}.", quote));

    std::string value;
    for (std::string_view body = rest_.substr(1, end - 1); !body.empty();) {
      if (eat(body, "\\")) {
        read_escape(body, value);
      } else {
        value += body[0];
        body.remove_prefix(1);
      }
    }
    tokens_.push_back({Kind::string, std::move(value), line()});
    rest_.remove_prefix(end + 1);
  }

  // `body` starts after the backslash.
  void read_escape(std::string_view& body, std::string& value) {
    constexpr std::string_view kLetters = "\\'\"abfnrtv";
    constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
    const char letter = body[0];
    if (const size_t known = kLetters.find(letter); known != kNowhere) {
      value += kMeanings[known];
      body.remove_prefix(1);
    } else if (letter >= '0' && letter <= '7') {
      append_code_point(value, read_code(body, 1, 3, 8));
    } else if (letter == 'x' || letter == 'u' || letter == 'U') {
      const size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
      body.remove_prefix(1);
      append_code_point(value, read_code(body, digits, digits, 16));
    } else if (letter == 'N') {
      fail("the escape '\\N' is not supported", "Write the character itself, or its number as \\uXXXX.");
    } else if (chat_ && static_cast<unsigned char>(letter) >= 0x80) {  // Jinja2 garbles these
      fail("a backslash before a character outside ASCII is not supported", "Double the backslash.");
    } else if (!eat(body, "\n")) {
      value += '\\';
    }
  }

  char32_t read_code(std::string_view& body, size_t least, size_t most, int base) {
    uint32_t code = 0;
    const char* end = std::from_chars(body.data(), body.data() + std::min(most, body.size()), code, base).ptr;
    const size_t digits = end - body.data();
    if (digits < least || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
      fail("an escape in a string is not a code point",
           R"(Write \xXX, \uXXXX or \UXXXXXXXX; for a backslash itself, write \\.)");
    }
    body.remove_prefix(digits);
    return code;
  }

  std::string_view source_;
  std::string_view rest_;
  const char* counted_;  // `line_` is the line of this
  int line_ = 0;
  const Place& start_;
  bool chat_;
  std::vector<Token> tokens_;
};

}  // namespace

Place place_of(const Place& start, int line) { return {start.file, std::max(start.line, 1) + line}; }

TokenStream::TokenStream(std::string_view source, Place start, Dialect dialect)
    : start_(std::move(start)), dialect_(dialect) {
  if (dialect == Dialect::chat && source.size() > kMostChatSourceBytes) {
    fail(0, fmt::format("the template is longer than {} MiB", kMostChatSourceBytes >> 20),
         "Check that it is a chat template.");
  }
  std::string unix_source = replace(replace(source, "\r\n", "\n", -1), "\r", "\n", -1);
  if (dialect == Dialect::chat && unix_source.ends_with('\n')) unix_source.pop_back();
  tokens_ = Lexer(unix_source, start_, dialect).run();
}

const Token& TokenStream::peek(size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& TokenStream::next() {
  const Token& token = peek();
  ++position_;
  return token;
}

bool TokenStream::at(std::string_view word, size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Kind::name || token.kind == Kind::symbol) && token.text == word;
}

bool TokenStream::accept(std::string_view word) {
  if (!at(word)) return false;
  ++position_;
  return true;
}

void TokenStream::expect(std::string_view word) {
  if (!accept(word)) fail_expecting(excerpt(word));
}

const Token& TokenStream::expect_name() {
  if (peek().kind != Kind::name) fail_expecting("a name");
  return next();
}

void TokenStream::fail(int line, std::string_view problem, std::string_view remedy) const {
  throw bad_input(place_of(start_, line), std::string(problem), std::string(remedy));
}

void TokenStream::fail_expecting(std::string_view wanted) const {
  fail(peek().line, fmt::format("the template has {} where {} is expected", excerpt(peek().text), wanted),
       "Correct the tag. To print {{ or {% as it stands, put it between {% raw %} and {% endraw %}.");
}

}  // namespace assay::jinja
