#include "base/jinja/template.h"

#include <thread>

#include "base/json.h"
#include "tests/support/fixtures.h"

namespace assay {
namespace {

using testing::refuses;

struct Refusal {
  std::string source;
  const char* message;
};

Value variables() { return parse_json(R"({"answer": 1, "row": {"choices": ["a", "b"], "items": 2}})", {}); }

Template parse(std::string_view source) { return {source, {"suite.yaml", 10}}; }

void expect_refused_when_parsed(std::initializer_list<Refusal> cases) {
  for (const Refusal& refusal : cases) {
    EXPECT_TRUE(refuses([&] { parse(refusal.source); }, {refusal.message})) << refusal.source;
  }
}

void expect_refused_when_rendered(std::initializer_list<Refusal> cases) {
  for (const Refusal& refusal : cases) {
    const Template parsed = parse(refusal.source);
    EXPECT_TRUE(refuses([&] { parsed.render(variables()); }, {refusal.message})) << refusal.source;
  }
}

std::string repeated(std::string_view unit) {
  std::string text;
  for (int i = 0; i < 10'000; ++i) text += unit;
  return text;
}

TEST(Template, EvaluateKeepsTheTypeOfASoleExpression) {
  const std::pair<const char*, const char*> cases[] = {
      {"{{ answer }}", "1"},
      {"{{ row.choices }}\n", R"(["a", "b"])"},
      {"{{ row.choices | map('upper') }}", R"(["A", "B"])"},
      {"{{ {'a': (none, true)} }}", R"({"a": [null, true]})"},
      {" {{ answer }}", R"(" 1")"},
      {"{{ answer }}{{ answer }}", R"("11")"},
      {"", R"("")"},
  };
  for (const auto& [source, json] : cases) {
    EXPECT_TRUE(parse(source).evaluate(variables()) == parse_json(json, {})) << source;
  }
  EXPECT_TRUE(refuses([] { parse("{{ [answr] }}").evaluate(variables()); }, {":10: 'answr' is undefined"}));
}

TEST(Template, SyntaxErrorsNameTheLine) {
  expect_refused_when_parsed({
      {"a\n{{ answer", "suite.yaml:11: '{{' is never closed"},
      {"{# a", "a comment is never closed"},
      {"{{ 'a }}", "a string is never closed"},
      {"{% raw %}", "'raw' is never closed"},
      {"\n\n{% if a %}\n", ":12: 'if' is never closed"},
      {"{% for a in b %}\n{% endif %}", ":11: 'for' is still open at 'endif'"},
      {"{% else %}", "'else' belongs to no open block"},
      {"{{ 1 +\n}}", ":11: the template has '}}' where a value is expected"},
      {"{{ [1 2] }}", "',' or ']' is expected"},
      {R"({{ '\u12' }})", "not a code point"},
      {"{% set a[0] = 1 %}", "cannot be assigned to"},
      {"{% break %}", "outside a loop"},
  });
}

TEST(Template, WhatIsOutsideTheSubsetIsRefusedByName) {
  expect_refused_when_parsed({
      {"\n{{ a | lenght }}", ":11: the filter 'lenght' is not supported\n  Did you mean 'length'?"},
      {"{{ a is callable }}", "the test 'callable'"},
      {"{% include 'a' %}", "the tag 'include'"},
      {"{% for a in b recursive %}{% endfor %}", "'recursive'"},
      {"{% for a in b %}{% macro f() %}{% endmacro %}{% endfor %}", "a macro inside a loop"},
      {"{{ f(*a) }}", "unpacking arguments"},
  });
  expect_refused_when_rendered({
      {"{{ len(row) }}", "the function 'len'"},
      {"{{ '%d' % 1 }}", "cannot apply '%' to text and a whole number"},
      {"{{ row.items }}", "'row.items' is a method"},
      {"{{ row.choices | select }}", "cannot print an iterator\n  Add '| list'"},
      {"{% set a = [1] | select %}{{ a | list }}{{ a | list }}", "read a second time"},
      {"{{ 2 ** 64 }}", "exceeds 64 bits"},
      {"{% set n = namespace(a=1) %}{% for x in 'ab' if n.a %}{% set n.a = 0 %}{% endfor %}",
       "reads a namespace"},
  });
}

TEST(Template, UndefinedIsStrict) {
  expect_refused_when_rendered({
      {"\n{{ answr }}", "suite.yaml:11: 'answr' is undefined\n  Did you mean 'answer'?"},
      {"{{ row.choice[0] }}", "'row.choice' is undefined\n  Did you mean 'choices'?"},
      {"{{ row.choices[answer + 1] }}",
       "'row.choices[2]' is undefined\n  It is looked up in a list of length 2"},
      {"{% if x %}{% endif %}", "'x' is undefined"},
      {"{% for a in x %}{% endfor %}", "'x' is undefined"},
      {"{{ x == 1 }}", "'x' is undefined"},
      {"{{ x + 1 }}", "'x' is undefined"},
      {"{{ x | length }}", "'x' is undefined"},
      {"{{ x.y is defined }}", "'x' is undefined"},
      {"{{ [] | first }}", "empty sequence"},
  });
}

TEST(Template, WrongValuesAreRefused) {
  expect_refused_when_rendered({
      {"{{ 1 // 0 }}", "division by zero"},
      {"{{ answer.strip() }}", "cannot call 'strip' on a whole number"},
      {"{{ 'a' | replace('a') }}", "needs the argument 'new'"},
      {"{{ 'a' | trim(x=1) }}", "has no argument 'x'"},
      {"{{ row.choices.index('c') }}", "does not find 'c'"},
      {"{% set a, b = [1] %}", "cannot unpack"},
      {"{% macro f() %}{% endmacro %}{{ f(1) }}", "does not take"},
      {"{{ raise_exception('roles must alternate') }}", "roles must alternate"},
      {"{{ 'a' | regex_replace('(?=a)', '') }}", "the pattern '(?=a)' is not valid"},
      {R"({{ 'a' | regex_replace('a', '\\1') }})", "the replacement"},
      {R"({{ 'a' | regex_replace('(a)', '\1') }})", "Double the backslash"},
  });
}

TEST(Template, RunawaysAreStopped) {
  for (const std::string& source :
       {"{{ " + repeated("(") + " }}", "{{ " + repeated("-") + "1 }}", "{{ " + repeated("1 + ") + "1 }}",
        repeated("{% if a %}"), "{% if a %}" + repeated("{% elif a %}")}) {
    EXPECT_TRUE(refuses([&] { parse(source); }, {"nested more than"}));
  }
  const std::string grow = "{% set n = namespace(a=[]) %}{% for i in range(999) %}{% set n.a = ";
  expect_refused_when_rendered({
      {"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "too deeply"},
      {"{% set a = 'a' * 1000000 %}{% for i in range(9999) %}{% set b = a %}{% endfor %}", "steps"},
      {"{{ 'ab' * 10 ** 18 }}", "64 MiB"},
      {"{% for i in range(99) %}{{ 'a' * 1000 * 1000 }}{% endfor %}", "64 MiB"},
      {grow + "[n.a] %}{% endfor %}", "nested more than"},
      {grow + "[n.a, n.a] %}{% endfor %}", "64 MiB"},
  });
}

TEST(Template, RendersFromManyThreads) {
  const Template shared = parse(R"({{ 'a1' | regex_replace('a' ~ n, 'b') }})");
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int n = 0; n < 300; ++n) EXPECT_EQ(shared.render(Value::Map{{"n", n}}), n == 1 ? "b" : "a1");
    });
  }
}

}  // namespace
}  // namespace assay
