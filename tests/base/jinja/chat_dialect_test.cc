// Every expected text here is what Jinja2 3.1 renders in the environment that transformers 5 makes.
#include "base/jinja/template.h"
#include "base/json.h"
#include "tests/support/fixtures.h"

namespace assay {
namespace {

using testing::refuses;
using testing::ScopedVariable;

struct Case {
  std::string source;
  const char* expected;
};

std::string render(std::string_view source) {
  const Value variables = parse_json(R"({"tools": null, "eos": "</s>",
    "messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "<b>"}]})",
                                     {});
  return Template(source, {"chat.jinja"}, jinja::Dialect::chat).render(variables);
}

void expect_renders(std::initializer_list<Case> cases) {
  for (const auto& [source, expected] : cases) EXPECT_EQ(render(source), expected) << source;
}

void expect_refused(std::initializer_list<Case> cases) {
  for (const Case& refusal : cases) {
    EXPECT_TRUE(refuses([&] { render(refusal.source); }, {"chat.jinja:1: ", refusal.expected}))
        << refusal.source.substr(0, 200);
  }
}

TEST(ChatDialect, BlocksLeaveNoWhitespace) {
  expect_renders({
      {"  {% if 1 %}\n  a\n\t{% endif %}\nb\n\n", "  a\nb\n"},
      {"a {% if 1 %} \nb{% endif %}\r\n  {{ 1 }}\nc", "a  \nb  1\nc"},
      {" {# a #}\n {#+ b +#}\nc", " \nc"},
      {" {%+ if 1 +%}\na{% endif -%}\n  {% if 1 %}b{% endif %}", " \nab"},
      {"{% raw %}\n{{ a }}\n  {% endraw %}\nb", "\n{{ a }}\nb"},
  });
}

TEST(ChatDialect, UndefinedIsLenient) {
  expect_renders({
      {"{{ x }}{{ messages[0].name }}{{ messages[9] }}{{ tools.a }}{{ messages[x] }}{{ [] | first }}|", "|"},
      {"{{ not x, x == y, x != none, x | length, 'a' in x, x ~ 1, x | trim, x | list }}",
       "(True, True, True, 0, False, '1', '', [])"},
      {"{{ x is defined, x is none, x is iterable, x is sequence, x is string }}",
       "(False, False, True, True, False)"},
      {"{% for a in x %}a{% else %}b{% endfor %}", "b"},
      {"{{ {}.get('a', x) is defined, x | default(y) is defined }}", "(False, False)"},
      {"{{ messages | selectattr('name') | list, messages | join('-', 'name') }}", "([], '-')"},
      {"{% macro f(a, b=1) %}{{ a }}{{ b }}{% endmacro %}{{ f() }}|{{ f(x, x) }}", "1|"},
  });
}

TEST(ChatDialect, Sections) {
  expect_renders({
      {"{% set a = 1 %}{% generation %}{% set a = 2 %}{{ a }}{% endgeneration %}{{ a }}", "21"},
      {"{% for m in messages %}{% generation %}{{ loop.index }}{% endgeneration %}{% endfor %}", "12"},
      {"{% filter trim | replace('a', 'b') %} a {% endfilter %}", "b"},
      {"{% set a | upper | list %}ab{% endset %}{{ a }}", "['A', 'B']"},
  });
}

TEST(ChatDialect, ANameSetLaterIsHiddenFromInnerScopes) {
  expect_renders({
      {"{% for a in [1] %}[{{ eos }}]{% endfor %}{% set eos = 1 %}", "[]"},
      {"{% for a in [1] %}[{{ eos }}]{% endfor %}{% set eos = eos %}", "[</s>]"},
      {"{% macro f() %}[{{ eos }}]{% endmacro %}{{ f() }}{% set eos = 1 %}{{ f() }}", "[][1]"},
      {"{% for a in [1] %}[{{ eos }}]{% endfor %}{% if 1 %}{% set eos = 1 %}{% endif %}", "[</s>]"},
  });
}

TEST(ChatDialect, WhatIsNotReachedNeedNotBeSupported) {
  expect_renders({
      {"{% if tools %}{{ tools | from_json }}{{ tools is odder }}{% endif %}a", "a"},
      {"{{ tools | wordwrap if tools }}{% for a in [] %}{{ a.zfill(2) }}{% endfor %}a", "a"},
  });
}

TEST(ChatDialect, Builtins) {
  expect_renders({
      {R"({{ 'é😀\x7f<' | tojson(true) }}{{ ['é'] | tojson(false, 1) }})",
       "\"\\u00e9\\ud83d\\ude00\\u007f<\"[\n \"é\"\n]"},
      {"{{ {'b': 1, 'C': 0, 'a': 2} | dictsort, {'a': 1, 'b': 2} | dictsort(by='value', reverse=true) }}",
       "([('a', 2), ('b', 1), ('C', 0)], [('b', 2), ('a', 1)])"},
      {"{{ 0 is sameas false, false is sameas false, 6 is divisibleby 3, [1, 2] | select('>', 1) | list }}",
       "(False, True, True, [2])"},
      {"{{ strftime_now is defined, range is callable, eos is callable }}", "(True, True, False)"},
      {"{{ dict({'a': 1}, b=2, **{'a': 3}) }}", "{'a': 3, 'b': 2}"},
      {"{{ eos.removeprefix('</'), eos.removesuffix('>'), eos.removesuffix('x'), 'éaéa'.rfind('a') }}",
       "('s>', '</s', '</s>', 3)"},
      {"{{ '{}{{{a}}}{}'.format(1, x, a=none), '{1}{0}'.format('a', 'b') }}", "('1{None}', 'ba')"},
      {"{{ '%s: %d%%' % ('a', 5), '%s' % [1], '<%s>' | format(eos) }}", "('a: 5%', '[1]', '<</s>>')"},
  });
}

TEST(ChatDialect, SafeTextEscapesWhatIsAddedToIt) {
  expect_renders({
      {R"({{ '<' + eos | safe + '"&' }})", "&lt;</s>&#34;&amp;"},
      {"{{ '<' ~ eos | tojson | safe ~ '>' }}", R"(<"</s>">)"},
  });
}

TEST(ChatDialect, WhereTransformersRaisesItIsRefused) {
  expect_refused({
      {"{{ x.y }}", "'x' is undefined"},
      {"{{ 'a' + messages[0].name }}", "'messages[0].name' is undefined"},
      {"{{ eos.split(x) }}", "'x' is undefined"},
      {"{{ eos[x:] }}", "'x' is undefined"},
      {"{{ x | tojson }}", "'x' is undefined"},
      {"{% for a in tools %}{% endfor %}", "cannot loop over None"},
      {"{{ messages.append(1) }}", "the method 'append'"},
      {"{% if 1 %}{{ 1 | from_json }}{% endif %}", "the filter 'from_json'"},
      {"{% for a in [] %}{{ a | from_json }}{% endfor %}", "the filter 'from_json'"},
      {"{{ eos | regex_replace('a', 'b') }}", "the filter 'regex_replace'"},
      {"{{ range(100001) | length }}", "longer than 100,000"},
      {"{{ namespace(_a=1) }}", "may not hold '_a'"},
      {"{{ eos.strip(chars='<') }}", "takes no name=value"},
      {"{{ [] in {} }}", "cannot make a key of a list"},
      {"{{ messages | select | last }}", "the last of an iterator"},
      {"{{ dict(a=1, **{'a': 2}) }}", "given twice"},
      {"{{ '{}{}'.format(1) }}", "do not match"},
      {"{{ '%s' % (1, 2) }}", "do not match"},
      {"{% set range = 1 %}{{ range(1) }}", "cannot call 'range'"},
      {"{% for a in [1] %}{% generation %}{% break %}{% endgeneration %}{% endfor %}", "outside a loop"},
  });
}

TEST(ChatDialect, WhatWouldRenderOtherwiseIsRefusedByName) {
  expect_refused({
      {"{{ eos.isdigit is defined }}", "the attribute 'isdigit'"},
      {"{{ messages[0]['items'] }}", "the attribute 'items'"},
      {"{{ {'pop': 1}.pop }}", "the attribute 'pop'"},
      {"{% macro f() %}{{ varargs }}{% endmacro %}{{ f() }}", "the variable 'varargs'"},
      {"{{ joiner is defined }}", "the variable 'joiner'"},
      {"{{ (eos | safe).replace('s', '<') }}", "marked 'safe'"},
      {"{{ '{:>4}'.format(1) }}", "the format '{:>4}'"},
      {"{{ '%.2f' % 1 }}", "the format '%.2f'"},
      {"{{ strftime_now('%s') }}", "the date format '%s'"},
      {"{% filter trim(eos) %}{% endfilter %}", "a variable argument"},
      {"{% with %}{% endwith %}", "the tag 'with'"},
  });
}

TEST(ChatDialect, TheDateIsFixedUnlessTheEnvironmentGivesOne) {
  const std::string source = "{{ strftime_now('%d %b %Y, %A %-d %B %y %H:%M:%S.%f%z%Z %p %%') }}";
  const ScopedVariable unset("SOURCE_DATE_EPOCH", std::nullopt);
  EXPECT_EQ(render(source), "26 Jul 2024, Friday 26 July 24 00:00:00.000000 AM %");
  const ScopedVariable zone("TZ", "XYZ-12");
  const ScopedVariable set("SOURCE_DATE_EPOCH", "1700000000");
  EXPECT_EQ(render(source), "14 Nov 2023, Tuesday 14 November 23 22:13:20.000000 PM %");
  const ScopedVariable wrong("SOURCE_DATE_EPOCH", "today");
  expect_refused({{source, "SOURCE_DATE_EPOCH is 'today'"}});
}

TEST(ChatDialect, WorkInsideAnOperationIsBounded) {
  expect_refused({
      {std::string((1 << 20) + 1, 'a'), "longer than 1 MiB"},
      {"{% set a = 'a' * 1000000 %}{{ a ~ 'b' in a * 2 }}", "steps"},
      {"{% set a = ['a' * 1000000] * 60 %}{% for i in range(999) %}{{ a == a }}{% endfor %}", "steps"},
      {"{% for i in range(99999) %}{% set a = ('a' * 200) * 200 %}{% endfor %}", "in all"},
  });
}

}  // namespace
}  // namespace assay
