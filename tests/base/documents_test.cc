#include <fmt/core.h>

#include <cmath>

#include "base/json.h"
#include "base/yaml.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

TEST(Json, KeepsTheOrderOfKeysAndEveryBitOfANumber) {
  const std::string text = R"({"z":[1,2.0,null],"a":"é\n","third":0.3333333333333333})";
  const Value value = parse_json(text, {});
  EXPECT_EQ(to_json(value), text);
  EXPECT_EQ(value.find("third")->number(), 1.0 / 3);
  EXPECT_EQ(to_json(std::nan("")), "null");
}

TEST(Json, NamesTheLineOfAMistake) {
  EXPECT_TRUE(refuses([] { parse_json("{\n\"a\": 1,\n}", {"f.json", 10}); }, {"f.json:12"}));
  const Field document = json_document("{\n\"a\": {\n\"b\": \"two\"}}", {"f.json"});
  EXPECT_TRUE(refuses([&] { document.at("a").at("b").integer(); }, {"f.json:3", "'a.b'"}));
  EXPECT_TRUE(refuses([&] { document.at("a").at("c"); }, {"f.json:2", "'c'"}));
}

TEST(Yaml, TypesOnlyWhatIsPlainlyANumberOrABoolean) {
  EXPECT_EQ(to_json(yaml_document("[no, 007, 1.10.0, '3', 3, 0.5, true, ~]", "f").value()),
            R"(["no","007","1.10.0","3",3,0.5,true,null])");
}

TEST(Yaml, ReadsAQuestionMarkBetweenBracesAsText) {
  EXPECT_EQ(
      yaml_document("- {text: Why?, also: [Quoi ?, is it? no, '? \\?'], a?: b}\n- ? key\n  : value\n", "f")
          .value(),
      parse_json(
          R"([{"text": "Why?", "also": ["Quoi ?", "is it? no", "? \\?"], "a?": "b"}, {"key": "value"}])",
          {}));
}

TEST(Yaml, NamesTheLineOfAMistake) {
  EXPECT_TRUE(refuses([] { yaml_document("a: 1\nb: [\nc: 2", "f.yaml"); }, {"f.yaml:", "not valid YAML"}));
  EXPECT_TRUE(refuses([] { yaml_document("\n{a: 1},", "f.yaml"); }, {"f.yaml:2", "comma"}));
  EXPECT_TRUE(refuses([] { yaml_document("a: 1\n\na: 2", "f.yaml"); }, {"f.yaml:3", "twice"}));
  EXPECT_TRUE(refuses(
      [] {
        yaml_document("a: 1\nlimt: 2", "f.yaml").allow_only({"a", "limit"});
      },
      {"f.yaml:2", "Did you mean 'limit'"}));
}

TEST(Yaml, NamesWhatCopyingOrAnEditorLeftInIt) {
  EXPECT_TRUE(refuses([] { yaml_document("```yaml\na: 1\n```\nEnjoy!", "f"); }, {"f:1", "Remove the ```"}));
  EXPECT_TRUE(refuses([] { yaml_document("a:\u00A01\nb: 2\n", "f"); }, {"no-break spaces"}));
  EXPECT_TRUE(refuses([] { yaml_document("a:\n\t- b: 1\n\t\tc: 2\n", "f"); }, {"f:2", "tabs"}));
}

TEST(Yaml, ReadsWhatIsInsideAMarkdownFence) {
  const Field document = yaml_document("```yaml\r\na: 1\r\nb: |\r\n  ```\r\n```\r\n", "f");
  EXPECT_EQ(to_json(document.value()), R"({"a":1,"b":"```\n"})");
  EXPECT_EQ(document.at("b").place().line, 3);
}

TEST(Field, TakesANumberOrASwitchAsPeopleSpellIt) {
  const Field document = yaml_document("{n: '3', x: '0.5', a: yes, b: Off, c: 'TRUE', d: maybe}", "f");
  EXPECT_EQ(document.at("n").integer(), 3);
  EXPECT_EQ(document.at("x").number(), 0.5);
  EXPECT_TRUE(document.at("a").boolean());
  EXPECT_FALSE(document.at("b").boolean());
  EXPECT_TRUE(document.at("c").boolean());
  EXPECT_TRUE(refuses([&] { document.at("x").integer(); }, {"f:1", "'x'", "whole number"}));
  EXPECT_TRUE(refuses([&] { document.at("d").number(); }, {"f:1", "'d'", "a number"}));
  EXPECT_TRUE(refuses([&] { document.at("d").boolean(); }, {"f:1", "'maybe'", "true, false"}));
}

TEST(Field, OfJsonTakesNoTextForANumberOrASwitch) {
  const Field document = json_document(R"({"in": {"n": "3", "on": "true"}})", {"f"}).at("in");
  EXPECT_TRUE(refuses([&] { document.at("n").integer(); }, {"'in.n' is text"}));
  EXPECT_TRUE(refuses([&] { document.at("n").number(); }, {"'in.n' is text"}));
  EXPECT_TRUE(refuses([&] { document.at("on").boolean(); }, {"'in.on' is text"}));
}

TEST(Field, TakesAKeywordInAnyCaseUnlessTwoDifferByThatAlone) {
  const auto index_of = [](const char* word) {
    return Field(word, "f").keyword_among({"int8", "PER", "Per"});
  };
  EXPECT_EQ(index_of("INT8"), 0);
  EXPECT_EQ(index_of("Per"), 2);
  EXPECT_TRUE(refuses([&] { index_of("per"); }, {"'per'", "PER, Per"}));
}

TEST(Yaml, RefusesAnAliasThatNeverEnds) {
  EXPECT_TRUE(refuses([] { yaml_document("&a [*a]", "f.yaml"); }, {"expands too far"}));
}

TEST(Yaml, RefusesWhatIsOrExpandsBeyondItsLimits) {
  const auto tower = [](const std::string& base, int floors) {
    std::string text = "k0: &k0 " + base + "\n";
    for (int i = 1; i <= floors; ++i)
      text += fmt::format("k{0}: &k{0} [*k{1}, *k{1}, *k{1}, *k{1}, *k{1}]\n", i, i - 1);
    return text;
  };
  EXPECT_TRUE(refuses([&] { yaml_document(tower("x", 30), "f.yaml"); }, {"f.yaml:", "200,000 values"}));
  EXPECT_TRUE(refuses([&] { yaml_document(tower(std::string(100'000, 'x'), 5), "f.yaml"); }, {"64 MiB"}));
  EXPECT_TRUE(refuses([] { yaml_document("&a {<<: *a}", "f.yaml"); }, {"64 levels"}));
  EXPECT_TRUE(refuses([] { yaml_document(std::string(100'000, '['), "f.yaml"); }, {"f.yaml:1"}));
  EXPECT_TRUE(refuses([] { yaml_document(std::string(9 << 20, '#'), "f.yaml"); }, {"8 MiB"}));
}

// As PyYAML reads it.
TEST(Yaml, MergesTheKeysThatAMapLacks) {
  const Field document = yaml_document(
      "a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2, z: 2}\nc:\n  <<: [*b, {w: 3, z: 3}]\n  x: 4\n  '<<': 5\n",
      "f");
  EXPECT_EQ(document.at("c").value(), parse_json(R"({"x": 4, "y": 2, "z": 2, "w": 3, "<<": 5})", {}));
  EXPECT_EQ(document.at("c").at("y").place().line, 2);
}

TEST(Value, ComparesAsPythonDoes) {
  EXPECT_TRUE(parse_json(R"({"a":1,"b":[2]})", {}) == parse_json(R"({"b":[2.0],"a":1})", {}));
  EXPECT_FALSE(parse_json("[1,2]", {}) == parse_json("[2,1]", {}));
}

}  // namespace
}  // namespace assay::testing
