// Every expected text here is what Jinja2 3.1 renders, with StrictUndefined, keep_trailing_newline and loop
// controls, json.dumps as `tojson` and re.sub as `regex_replace`.
#include <gtest/gtest.h>

#include "base/jinja/template.h"
#include "base/json.h"

namespace assay {
namespace {

struct Case {
  const char* source;
  const char* expected;
};

void expect_renders(std::initializer_list<Case> cases) {
  const Value variables = parse_json(R"({
    "question": " What is 2 + 2?\n", "choices": ["three", "Four", "five"], "answer": 1,
    "word": "naïve 日本語", "nothing": null, "row": {"b": 2, "a": [1.5, true, null]},
    "people": [{"name": "Ann", "age": 31}, {"name": "bob", "age": 25},
               {"name": "Cy", "age": 31, "admin": true}]})",
                                     {});
  for (const auto& [source, expected] : cases) {
    EXPECT_EQ(Template(source, {}).render(variables), expected) << source;
  }
}

TEST(Rendering, WhitespaceAndComments) {
  expect_renders({
      {"a\r\nb\n", "a\nb\n"},
      {"a \n{{- 1 -}} \n b {%+ if 1 %}\nc {% endif -%} d", "a1b \nc d"},
      {"a {# {{ x }} #} b {#- c -#} d { e }", "a  bd { e }"},
      {"{% raw %}{{ x }} {% if %} {%- endraw %}|{% raw -%} y{% endraw %}", "{{ x }} {% if %}|y"},
      {"{{ {'a': {'b': '}}'}} }}", "{'a': {'b': '}}'}}"},
  });
}

TEST(Rendering, Literals) {
  expect_renders({
      {"{{ [true, None, 1.0, 1e16, 1e15, 0.00001, 1_000, -0.0] }}",
       "[True, None, 1.0, 1e+16, 1000000000000000.0, 1e-05, 1000, -0.0]"},
      {"{{ (), (1,), {1: 'a', 'b': (2, 3)} }}", "((), (1,), {1: 'a', 'b': (2, 3)})"},
      {R"({{ '\s\[\x41\u00e9\101\t' "\"" }})", "\\s\\[AéA\t\""},
      {R"({{ ["it's", 'a"\'', '\n\x00\xa0é\u200b\\'] }})", R"(["it's", 'a"\'', '\n\x00\xa0é\u200b\\'])"},
      {"{{ row }}", "{'b': 2, 'a': [1.5, True, None]}"},
  });
}

TEST(Rendering, Operators) {
  expect_renders({
      {"{{ 7 // 2, -7 // 2, -7 % 3, 7 / 2, 2 ** 3 ** 2, -2 ** 2, 2 ** -1, -7.5 // 2, 7.5 % -2 }}",
       "(3, -4, 2, 3.5, 64, 4, 0.5, -4.0, -0.5)"},
      {"{{ 'a' ~ 1 * 2 ~ none, 'ab' * 2, [1] + [2], 2 * (0,), true + 1 }}",
       "('a2None', 'abab', [1, 2], (0, 0), 2)"},
      {"{{ 1 < 2 < 2, 1 == 1.0, [1, 2] < [1, 3], (1,) == [1], 'é' > 'z' }}",
       "(False, True, True, False, True)"},
      {"{{ 'b' in row, 'x' not in word, 1.5 in row.a, not 1 in [1] }}", "(True, True, True, False)"},
      {"{{ 0 or '' or 'x', 1 and [], false and missing }}", "('x', [], False)"},
      {"{{ 'a' if answer else missing }}|{{ 'b' if nothing }}|{{ 1 if 0 else 2 if 0 else 3 }}", "a||3"},
  });
}

TEST(Rendering, IndicesAndSlices) {
  expect_renders({
      {"{{ choices[answer], choices[-1], people.0.name, row['a'].1, word[-1] }}",
       "('Four', 'five', 'Ann', True, '語')"},
      {"{{ word[2:7], word[::-1], word[-2:], word[5:1:-2], word[:99] }}",
       "('ïve 日', '語本日 evïan', '本語', ' v', 'naïve 日本語')"},
      {"{{ choices[1:], choices[::2], choices[-9::-1], (1, 2)[:1] }}",
       "(['Four', 'five'], ['three', 'five'], [], (1,))"},
      {"{{ missing is defined, row.c is undefined, choices[3] | d('none'), nothing.x | default }}",
       "(False, True, 'none', '')"},
  });
}

TEST(Rendering, Statements) {
  expect_renders({
      {"{% for n in range(3) %}{% if n == 0 %}a{% elif n == 1 %}b{% else %}c{% endif %}{% endfor %}", "abc"},
      {"{% for c in 'abc' if c != 'b' %}{{ loop.index, loop.revindex0, loop.last, loop.length }}{% endfor %}",
       "(1, 1, False, 2)(2, 0, True, 2)"},
      {"{% for c in 'abc' %}{{ loop.previtem | d('-') }}{{ loop.cycle(0, 1) }}{% endfor %}", "-0a1b0"},
      {"{% for k, v in row.items() %}{{ k }}={{ v }};{% endfor %}{% for x in [] %}{% else %}empty{% endfor "
       "%}",
       "b=2;a=[1.5, True, None];empty"},
      {"{% for n in range(9, 0, -2) %}{% if n == 7 %}{% continue %}{% elif n < 4 %}{% break %}{% endif %}{{ "
       "n }}{% endfor %}",
       "95"},
      {"{% set x = 1 %}{% for n in [1, 2] %}{% set x = x + n %}{{ x }}{% endfor %}{{ x }}", "231"},
      {"{% set ns = namespace(n=0) %}{% for p in people %}{% set ns.n = ns.n + p.age %}{% endfor %}{{ ns.n "
       "}}",
       "87"},
      {"{% set a, (b, c) = 1, 'xy' %}{% set t %}{{ a }}{{ c }}{% endset %}{{ t * 2 }}", "1y1y"},
      {"{% macro f(n, s='.') %}{{ n }}{{ s ~ f(n - 1, s=s) if n }}{% endmacro %}{{ f(2) }} {{ f(1, '-') }}",
       "2.1.0 1-0"},
      {"{% macro f(x) %}{{ x is defined, n is defined }}{% endmacro %}{% for n in [1] %}{{ f() }}{% endfor "
       "%}",
       "(False, False)"},
  });
}

TEST(Rendering, ScalarFilters) {
  expect_renders({
      {"{{ question | trim, 'xax' | trim('x'), word | upper, 'ÉA' | lower, 'ßA b' | capitalize }}",
       "('What is 2 + 2?', 'a', 'NAÏVE 日本語', 'éa', 'Ssa b')"},
      {R"({{ "it's a-b (c" | title, 'aaa' | replace('a', 1, 2), 'é' | replace('', '.') }})",
       R"(("It's A-B (C", '11a', '.é.'))"},
      {"{{ ' 4_2 ' | int, '3.9' | int, 'x' | int(7), '+1e3' | float, nothing | float, -2 | abs, 1 | string "
       "}}",
       "(42, 3, 7, 1000.0, 0.0, 2, '1')"},
      {"{{ '' | default('a'), '' | default('a', true), nothing | d(1) }}", "('', 'a', None)"},
      {R"({{ 'a\n\nb\n' | indent }}|{{ 'a\n\nb' | indent('> ', first=true, blank=true) }})",
       "a\n\n    b\n|> a\n> \n> b"},
      {R"({{ [row, 'é"\n\x01<', {1: 1.0}] | tojson }})",
       R"([{"b": 2, "a": [1.5, true, null]}, "é\"\n\u0001<", {"1": 1.0}])"},
      {"{{ {'b': [], 'a': [1]} | tojson(indent=1, sort_keys=true) }}{{ row | tojson(separators=(',', ':')) "
       "}}",
       "{\n \"a\": [\n  1\n ],\n \"b\": []\n}{\"b\":2,\"a\":[1.5,true,null]}"},
  });
}

TEST(Rendering, ListFilters) {
  expect_renders({
      {"{{ word | length, row | count, row | first, word | last, 'ab' | list, [] | first | d(0) }}",
       "(9, 2, 'b', '語', ['a', 'b'], 0)"},
      {"{{ choices | map('upper') | join(', ') }} {{ people | join(attribute='age') }}",
       "THREE, FOUR, FIVE 312531"},
      {"{{ people | map(attribute='admin', default=false) | list, choices | map('replace', 'e', '') | list "
       "}}",
       "([False, False, True], ['thr', 'Four', 'fiv'])"},
      {"{{ range(5) | select('odd') | list, [0, 1, 2] | reject | list, choices | select('ne', 'Four') | list "
       "}}",
       "([1, 3], [0], ['three', 'five'])"},
      {"{{ people | selectattr('age', 'eq', 25) | list, people | rejectattr('admin', 'defined') | list | "
       "length }}",
       "([{'name': 'bob', 'age': 25}], 2)"},
      {"{{ choices | sort, choices | sort(case_sensitive=true), choices | reverse | list, word | reverse }}",
       "(['five', 'Four', 'three'], ['Four', 'five', 'three'], ['five', 'Four', 'three'], '語本日 evïan')"},
      {"{{ people | sort(attribute='age', reverse=true) | join(attribute='name') }}", "AnnCybob"},
      {"{{ ['a', 'A', 1, 1.0, '1'] | unique | list, people | sum('age'), choices | min, [1, 2.5] | max }}",
       "(['a', 1, '1'], 87, 'five', 2.5)"},
      {"{{ row | items | first, dict([('a', 1)], b=2) }}", "(('b', 2), {'a': 1, 'b': 2})"},
  });
}

TEST(Rendering, Tests) {
  expect_renders({
      {"{{ nothing is none, word is string, true is number, true is integer, row is mapping, 1 is iterable "
       "}}",
       "(True, True, True, False, True, False)"},
      {"{{ row is sequence, 0 is boolean, 1 is true, false is false, 2 is even, 2 is not odd }}",
       "(True, False, False, True, True, True)"},
      {"{{ 1 is eq 1, 1 is equalto(2), 1 is in [1], 1 is lt 2 and 2 is ge 3 }}",
       "(True, False, True, False)"},
  });
}

TEST(Rendering, Methods) {
  expect_renders({
      {R"({{ '\u3000a\x1f'.strip(), 'éaè'.strip('éè'), ' a '.lstrip(), 'a..'.rstrip('.') }})",
       "('a', 'a', 'a ', 'a')"},
      {"{{ ' a  b c '.split(), ' a  b c '.split(none, 1), ' a b c '.rsplit(maxsplit=1), ''.split() }}",
       "(['a', 'b', 'c'], ['a', 'b c '], [' a b', 'c'], [])"},
      {R"({{ 'a,,b'.split(','), 'aaa'.rsplit('aa'), 'a#b#c'.rsplit('#', 1), 'a\r\nb\n'.splitlines() }})",
       "(['a', '', 'b'], ['a', ''], ['a#b', 'c'], ['a', 'b'])"},
      {"{{ 'a=b=c'.partition('='), 'a=b=c'.rpartition('='), 'a'.rpartition('=') }}",
       "(('a', '=', 'b=c'), ('a=b', '=', 'c'), ('', '', 'a'))"},
      {"{{ word.startswith(('x', 'na')), word.endswith('x'), word.find('日'), word.index('v'), "
       "'aaa'.count('aa') }}",
       "(True, False, 6, 3, 1)"},
      {R"({{ "it's 2nd".title(), 'aB'.capitalize(), 'aB'.upper().lower(), '-'.join(row), 'aa'.replace('a', 'b', 1) }})",
       R"(("It'S 2Nd", 'Ab', 'ab', 'b-a', 'ba'))"},
      {"{{ choices.index('five'), [1, 1].count(1), row.get('c'), row.get('c', 0), row.keys() | list, "
       "row.values() | first }}",
       "(2, 2, None, 0, ['b', 'a'], 2)"},
  });
}

TEST(Rendering, RegexReplace) {
  expect_renders({
      {R"({{ 'a ( b c ) ()' | regex_replace('\(\s*([^\)]*?)\s*\)', '(\\1)') }})", "a (b c) ()"},
      {"{{ 'axéb' | regex_replace('x*', '-'), 'aa' | regex_replace('^a', '') }}", "('-a--é-b-', 'a')"},
  });
}

}  // namespace
}  // namespace assay
