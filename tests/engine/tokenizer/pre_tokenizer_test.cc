#include "engine/tokenizer/pre_tokenizer.h"

#include <gtest/gtest.h>

// The pieces that these tests expect were given by Hugging Face's `tokenizers` for the same steps.
namespace assay::tokenizer {
namespace {

constexpr const char* kBytes = R"({"type": "ByteLevel", "add_prefix_space": false, "use_regex": false})";

PreTokenizer read(const std::string& steps) {
  const std::string file = R"({"pre_tokenizer": {"type": "Sequence", "pretokenizers": [)" + steps + "]}}";
  return PreTokenizer(json_document(file, {"tokenizer.json"}));
}

// The pieces, with a bar after each.
std::string cut(const std::string& steps, std::string_view text) {
  Pieces pieces;
  read(steps).cut(text, pieces);
  std::string shown;
  for (const Span span : pieces.spans) shown.append(pieces.at(span)).append("|");
  return shown;
}

std::string before_bytes(const std::string& step) { return step + ", " + kBytes; }

std::string at_dots(const std::string& behavior, bool invert) {
  return before_bytes(R"({"type": "Split", "pattern": {"String": "."}, "behavior": ")" + behavior +
                      R"(", "invert": )" + (invert ? "true}" : "false}"));
}

std::string isolating(const std::string& regex) {
  return before_bytes(R"({"type": "Split", "behavior": "Isolated", "pattern": {"Regex": ")" + regex + "\"}}");
}

TEST(ByteLevel, CutsWordsAsGpt2) {
  const std::string steps = R"({"type": "ByteLevel", "add_prefix_space": false})";
  EXPECT_EQ(cut(steps, "I'll pay   1250€, I'LL\n\nnot  "), "I|'ll| pay|  | 1250|€,| I|'|LL|\n|\n|not|  |");
}

TEST(ByteLevel, PutsASpaceBeforeEachPieceThatLacksOne) {
  const std::string steps =
      R"({"type": "Digits", "individual_digits": false}, {"type": "ByteLevel", "add_prefix_space": true})";
  EXPECT_EQ(cut(steps, "a12 b"), " a| 12| b|");
}

TEST(ByteLevel, ShowsLaterStepsTheSpelledBytes) {
  const std::string steps = R"({"type": "ByteLevel", "add_prefix_space": false, "use_regex": false},
      {"type": "Split", "pattern": {"String": "Ġ"}, "behavior": "MergedWithNext"})";
  EXPECT_EQ(cut(steps, "a é c"), "a| é| c|");
}

TEST(FirstWord, EndsAtASpaceAfterAVisibleCharacter) {
  const PreTokenizer gpt2 = read(R"({"type": "ByteLevel", "add_prefix_space": false})");
  EXPECT_EQ(gpt2.first_word("  it's.  so"), "  it's.");
  EXPECT_EQ(gpt2.first_word("a\u00A0 b\n c d"), "a\u00A0 b\n c");
}

TEST(FirstWord, IsTheWholeTextWherePiecesMightSpanASpace) {
  EXPECT_EQ(read(kBytes).first_word("a b"), "a b");
  const std::string steps = R"({"type": "Split", "pattern": {"String": "a b"}, "behavior": "Removed"},
      {"type": "ByteLevel", "add_prefix_space": false})";
  EXPECT_EQ(read(steps).first_word("a b"), "a b");
}

TEST(Split, HasFiveWaysWithADelimiter) {
  EXPECT_EQ(cut(at_dots("Removed", false), ".a..bc."), "a|bc|");
  EXPECT_EQ(cut(at_dots("Isolated", false), ".a..bc."), ".|a|.|.|bc|.|");
  EXPECT_EQ(cut(at_dots("MergedWithPrevious", false), ".a..bc."), ".|a.|.|bc.|");
  EXPECT_EQ(cut(at_dots("MergedWithNext", false), ".a..bc."), ".a|.|.bc|.|");
  EXPECT_EQ(cut(at_dots("Contiguous", false), ".a..bc."), ".|a|..|bc|.|");
}

TEST(Split, CanTakeWhatLiesBetweenMatchesAsTheDelimiter) {
  EXPECT_EQ(cut(at_dots("Removed", true), ".a..bc."), ".|.|.|.|");
  EXPECT_EQ(cut(at_dots("MergedWithPrevious", true), ".a..bc."), ".a|.|.bc|.|");
}

TEST(Split, CutsWordsAsLlama3) {
  const std::string steps =
      isolating(R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}|)"
                R"( ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\r\n]+|\\s+(?!\\S)|\\s+)");
  EXPECT_EQ(cut(steps, "I'LLpay  1250!\n \n(now)"), "I|'LL|pay| | |125|0|!\n| \n|(now|)|");
}

TEST(Split, CutsAtEmptyMatches) { EXPECT_EQ(cut(isolating("x*"), "éaxxb"), "é|a|xx|b|"); }

TEST(Split, ReadsClassesAsOnigurumaDoes) {
  EXPECT_EQ(cut(isolating(R"(\\s)"), "a\u180Eb\u00A0c\vd\u001Ce"), "a\u180Eb|\u00A0|c|\v|d\u001Ce|");
  EXPECT_EQ(cut(isolating(R"([^\\S]+)"), "a\u180Eb \u3000c"), "a\u180Eb| \u3000|c|");
  EXPECT_EQ(cut(isolating(R"(\\p{Han}+)"), "中文。字"), "中文|。|字|");
  EXPECT_EQ(cut(isolating(R"(\\x{61}$)"), "aa\naa"), "a|a|\na|a|");
}

TEST(Split, RepeatsAGroupBeyondTheReachOfTheStack) {
  const std::string text(200'000, 'a');
  EXPECT_TRUE(cut(isolating("(?:a|bc)+"), text + "d") == text + "|d|");
}

TEST(Digits, GoSinglyOrInRuns) {
  EXPECT_EQ(cut(before_bytes(R"({"type": "Digits", "individual_digits": true})"), "a12½b"), "a|1|2|½|b|");
  EXPECT_EQ(cut(before_bytes(R"({"type": "Digits", "individual_digits": false})"), "a12½b"), "a|12½|b|");
}

TEST(Punctuation, IncludesOnlyTheSymbolsOfAscii) {
  EXPECT_EQ(cut(before_bytes(R"({"type": "Punctuation"})"), "a$b€c¿?"), "a|$|b€c|¿|?|");
  EXPECT_EQ(cut(before_bytes(R"({"type": "Punctuation", "behavior": "Contiguous"})"), "a¿?b"), "a|¿?|b|");
}

}  // namespace
}  // namespace assay::tokenizer
