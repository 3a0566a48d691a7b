#include "suites/instructions/instruction.h"

#include <gtest/gtest.h>

#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixtures.h"

namespace assay {
namespace {

using testing::refuses;
using testing::shared_path;

Instruction make(const std::string& kind, std::string_view arguments = "{}") {
  return {kind, parse_json(arguments, {}), {"rows.jsonl", 7}};
}

Value::List read_shared_rows(std::string_view file) {
  Value::List rows;
  for (const std::string& line : split(strip(read_text_file(shared_path(file))), '\n')) {
    rows.push_back(parse_json(line, {}));
  }
  return rows;
}

TEST(Instruction, LooselyOverlooksOuterLinesAndAsterisks) {
  const Instruction quoted = make("startend:quotation");
  for (const char* response :
       {"Sure:\n\"a\"", "\"a\"\nBye", "Sure:\n\"a\"\nBye", "**\"a\"**", "Sure:\n*\"a\"*\nBye"}) {
    EXPECT_FALSE(quoted.is_followed(response)) << response;
    EXPECT_TRUE(quoted.is_loosely_followed(response)) << response;
  }
  EXPECT_FALSE(quoted.is_loosely_followed("Sure.\nHere:\n\"a\""));
  // Dropping the only line leaves nothing to pass.
  EXPECT_FALSE(make("punctuation:no_comma").is_loosely_followed("a, b"));
}

TEST(Instruction, ReadsMalformedBytesAsCharacters) {
  EXPECT_TRUE(make("detectable_format:title").is_followed("<<caf\xC3>>"));
  EXPECT_TRUE(
      make("change_case:english_lowercase").is_followed("we went to the harbour \x01\xFF with them\xE2\x80"));
}

TEST(Instruction, TakesNullsAndWholeReals) {
  const Instruction bullets =
      make("detectable_format:number_bullet_lists", R"({"letter": null, "num_bullets": 2.0})");
  EXPECT_TRUE(bullets.is_followed("- a\n- b"));
  EXPECT_TRUE(make("punctuation:no_comma", "null").is_followed("a"));
}

TEST(Instruction, RefusesBadInput) {
  struct Mistake {
    std::string kind;
    std::string arguments;
    std::string message;
  };
  const std::vector<Mistake> mistakes = {
      {"punctuation:no_coma", "{}", "punctuation:no_comma"},
      {"startend:end_checker", "[]", "is a list"},
      {"startend:end_checker", R"({"end_phrase": null})", "'startend:end_checker' has no 'end_phrase'"},
      {"startend:end_checker", R"({"end_phrase": " "})", "is blank"},
      {"keywords:existence", R"({"keywords": "cat"})", "Make it a list"},
      {"keywords:existence", R"({"keywords": []})", "is empty"},
      {"keywords:letter_frequency", R"({"letter": "ab"})", "one character"},
      {"language:response_language", R"({"language": "xx"})", "unknown language"},
      {"detectable_format:number_bullet_lists", R"({"num_bullets": 2.5})", "num_bullets"},
      {"detectable_format:number_bullet_lists", R"({"num_bullets": -1})", "is -1"},
      {"length_constraints:number_words", R"({"num_words": 5, "relation": "at most"})", "at least"},
      {"length_constraints:nth_paragraph_first_word", R"({"num_paragraphs": 2, "nth_paragraph": 3})",
       "past the last"},
  };
  for (const Mistake& mistake : mistakes) {
    EXPECT_TRUE(refuses([&] { make(mistake.kind, mistake.arguments); }, {"rows.jsonl:7", mistake.message}));
  }
}

TEST(Instruction, AgreesWithLmEvalOnGpt4) {
  SKIP_WITHOUT_SHARED();
  const Value::List prompts = read_shared_rows("data/ifeval/input_data.jsonl");
  const Value::List responses =
      read_shared_rows("data/ifeval/input_response_data_gpt4_20231107_145030.jsonl");
  std::multiset<size_t> differing;
  for (const Value& expected : read_shared_rows("reference/ifeval_gpt4.jsonl")) {
    const size_t row = std::stoul(expected.find("id")->text());
    const std::string& response = responses[row].find("response")->text();
    const Value::List& kinds = expected.find("instructions")->list();
    for (size_t i = 0; i < kinds.size(); ++i) {
      const Instruction instruction(kinds[i].text(), prompts[row].find("kwargs")->list()[i], {});
      if (instruction.is_followed(response) != expected.find("strict")->list()[i].boolean() ||
          instruction.is_loosely_followed(response) != expected.find("loose")->list()[i].boolean()) {
        differing.insert(row);
      }
    }
  }
  // In row 22 lm-eval counts a random letter for "!". In the others it does not recognise a few English
  // words, or a list of English names, as English.
  EXPECT_EQ(differing, (std::multiset<size_t>{22, 157, 188, 250, 476}));
}

}  // namespace
}  // namespace assay
