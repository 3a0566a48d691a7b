#include <gtest/gtest.h>

#include <set>

#include "base/json.h"
#include "suites/instructions/instruction.h"

namespace assay {
namespace {

struct Case {
  std::string kind;
  std::string arguments;
  std::vector<std::string> followed;
  std::vector<std::string> broken;
};

void expect_verdicts(const std::vector<Case>& cases) {
  for (const auto& [kind, arguments, followed, broken] : cases) {
    const Instruction instruction(kind, parse_json(arguments, {}), {});
    for (const std::string& text : followed)
      EXPECT_TRUE(instruction.is_followed(text)) << kind << ": " << text;
    for (const std::string& text : broken)
      EXPECT_FALSE(instruction.is_followed(text)) << kind << ": " << text;
    EXPECT_FALSE(instruction.is_loosely_followed("")) << kind;
    EXPECT_FALSE(instruction.is_loosely_followed(" \n\u00A0\n")) << kind;
  }
}

TEST(InstructionKinds, GiveLmEvalsVerdicts) {
  const std::vector<Case> cases = {
      {"change_case:capital_word_frequency",
       R"({"capital_relation": "at least", "capital_frequency": 2})",
       {"NASA and the ÉU", "DON'T go"},
       {"a WELL-KNOWN Fact, 42"}},
      {"change_case:english_capital",
       "{}",
       {"THE WEATHER IS FINE TODAY, AND WE WILL WALK TO THE OLD HARBOUR WITH THEM."},
       {"THE WEATHER IS FINE TODAY, and we will walk.", "СЕГОДНЯ МЫ ИДЁМ ГУЛЯТЬ В ПАРК", "123"}},
      {"change_case:english_lowercase",
       "{}",
       {"the weather is fine today, and we will walk to the harbour."},
       {"The weather is fine today.", "das wetter ist heute schön und wir gehen zum hafen."}},
      {"combination:repeat_prompt",
       R"({"prompt_to_repeat": "Name a café. "})",
       {"\n NAME A CAFÉ. Luna"},
       {"Sure! Name a café. Luna"}},
      {"combination:two_responses",
       "{}",
       {"a ****** b", "******\na\n******\nb\n******"},
       {"a ****** a", "a *** b", "a ****** ****** b", "a******b******c"}},
      {"detectable_content:number_placeholders",
       R"({"num_placeholders": 2})",
       {"[name] at [place]", "[][]"},
       {"[[name]]", "[a] [b\n]"}},
      {"detectable_content:postscript",
       R"({"postscript_marker": "P.S."})",
       {"Bye.\nP.S. Write.", "bye p. s. write"},
       {"PS: write", "P.S write"}},
      {"detectable_content:postscript", R"({"postscript_marker": "P.P.S"})", {"P. P. S: hi"}, {"P.S. hi"}},
      {"detectable_format:constrained_response",
       "{}",
       {"Hm. My answer is maybe."},
       {"my answer is yes.", "My answer is no"}},
      {"detectable_format:json_format",
       "{}",
       {" ```json\n{\"a\": [1, null]}\n``` ", "42", "[NaN, -Infinity, \"NaN\"]"},
       {"Here: {}", "{'a': 1}", "[1,]", "{} {}", "```", "[1NaN]", "\uFEFF{}"}},
      {"detectable_format:multiple_sections",
       R"({"section_spliter": "Day", "num_sections": 2})",
       {"Day 1 a Day2 b", "Day\u00A0१ Day २"},
       {"Day 1 a DAY 2 b", "Day 1, Day two"}},
      {"detectable_format:number_bullet_lists",
       R"({"num_bullets": 2})",
       {"* a\n  - b", "**Bold**\n* a\n\n* b", "* a\n---"},
       {"* a * b", "- a\n- b\n- c", "1. a\n2. b"}},
      {"detectable_format:number_highlighted_sections",
       R"({"num_highlights": 2})",
       {"*a* and **b**"},
       {"**a**", "*a* * *", "*a* *b\nc*"}},
      {"detectable_format:title", "{}", {"x <<A Title>> y"}, {"<< >>", "<<a\nb>>", "<a>", "<<<>>>"}},
      {"keywords:existence", R"({"keywords": ["cat", "Été"]})", {"ÉTÉ: conCATenate"}, {"a cat"}},
      {"keywords:forbidden_words",
       R"({"forbidden_words": ["cat", "caf"]})",
       {"cats in a café", "cat_flap"},
       {"cats and a CAT.", "cat", "❤️cat"}},
      {"keywords:frequency",
       R"({"keyword": "aa", "relation": "less than", "frequency": 2})",
       {"b", "aaa"},
       {"aaAA"}},
      {"keywords:letter_frequency",
       R"({"letter": "T", "let_relation": "at least", "let_frequency": 3})",
       {"That cat"},
       {"That"}},
      {"language:response_language",
       R"({"language": "hi"})",
       {"आज मौसम बहुत अच्छा है और हम बाहर घूमने जा रहे हैं।", "12 + 30"},
       {"The weather is fine today.", "आज हवामान खूप छान आहे आणि आम्ही बाहेर फिरायला जात आहोत."}},
      {"language:response_language",
       R"({"language": "he"})",
       {"היום אנחנו הולכים לים עם הילדים"},
       {"We are going to the sea."}},
      {"length_constraints:nth_paragraph_first_word",
       R"({"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "Elm"})",
       {"a\nb\n\n\"ELM, oak\"", "a\n\nelm's\n\n"},
       {"a\n\nelms", "a\n\nelm\n\nb", "a\n\n\n\nelm", "elm"}},
      {"length_constraints:number_paragraphs",
       R"({"num_paragraphs": 2})",
       {"a\n***\nb", "*** a *** b ***"},
       {"a\n\nb", "a *** *** b", "a *** b *** c"}},
      {"length_constraints:number_sentences",
       R"({"relation": "less than", "num_sentences": 3})",
       {"Dr. Lee paid $3.50. Why?"},
       {"One. Two! Three"}},
      {"length_constraints:number_words",
       R"({"relation": "at least", "num_words": 3})",
       {"don't go"},
       {"déjà — vu"}},
      {"punctuation:no_comma", "{}", {"a; b，c"}, {"1,000"}},
      {"startend:end_checker",
       R"({"end_phrase": "Any questions?"})",
       {"\"Done. ANY questions?\"\n"},
       {"Any questions? Bye.", "Any questions"}},
      {"startend:quotation", "{}", {" \"a\"\n"}, {"\"", "“a”", "\"a\"."}},
  };
  expect_verdicts(cases);

  std::set<std::string> kinds;
  for (const Case& tested : cases) kinds.insert(tested.kind);
  EXPECT_EQ(kinds.size(), 25);
}

// lm-eval reads these as patterns.
TEST(InstructionKinds, TakeArgumentsLiterally) {
  expect_verdicts({
      {"keywords:existence", R"({"keywords": ["a.m"]})", {"9 A.M."}, {"arm"}},
      {"keywords:forbidden_words", R"({"forbidden_words": ["c++"]})", {"plain C"}, {"in C++, yes"}},
      {"detectable_content:postscript", R"({"postscript_marker": "N.B."})", {"n. b. this"}, {"noble"}},
      {"detectable_format:multiple_sections",
       R"({"section_spliter": "\\s[", "num_sections": 1})",
       {"\\s[1]"},
       {" [1]"}},
  });
}

// lm-eval puts a random letter or number in their place.
TEST(InstructionKinds, CountAnyCharacterAndAcceptZero) {
  expect_verdicts({
      {"keywords:letter_frequency",
       R"({"letter": "#", "let_relation": "at least", "let_frequency": 2})",
       {"#a #b"},
       {"#a"}},
      {"detectable_format:number_bullet_lists", R"({"num_bullets": 0})", {"a"}, {"- a"}},
  });
}

}  // namespace
}  // namespace assay
