#include <gtest/gtest.h>

#include <thread>

#include "tests/engine/tokenizer/tiny_tokenizer.h"

namespace assay::testing {
namespace {

TEST(Bpe, MergesTheLowestRankFirstAndThenTheLeftmost) {
  const Tokenizer tokenizer = load({});
  EXPECT_EQ(tokenizer.encode("abc"), Ids({0, 8}));
  EXPECT_EQ(tokenizer.encode("aaa"), Ids({10, 0}));
  EXPECT_EQ(tokenizer.encode("aab aé\n"), Ids({0, 9, 11, 13, 4}));
  EXPECT_EQ(tokenizer.encode(""), Ids());
}

TEST(Bpe, ReadsMergesAsPairs) {
  const Tokenizer tokenizer = load({.merges = R"([["a", "b"], ["ab", "c"]])"});
  EXPECT_EQ(tokenizer.encode("abcbc"), Ids({14, 1, 2}));
}

TEST(Bpe, ReadsAnOldFileWithNoTypeAndAHeaderAmongItsMerges) {
  const Tokenizer tokenizer = load({.options = R"("dropout": null, "continuing_subword_prefix": "",)",
                                    .merges = R"(["#version: 0.2", "a b"])"});
  EXPECT_EQ(tokenizer.encode("abc"), Ids({9, 2}));
}

TEST(Bpe, CanLookUpAWholePieceBeforeMerging) {
  const Tokenizer tokenizer = load({.options = R"("type": "BPE", "ignore_merges": true,)"});
  EXPECT_EQ(tokenizer.encode("abc"), Ids({14}));
  EXPECT_EQ(tokenizer.encode("abca"), Ids({0, 8, 0}));
}

TEST(Bpe, DropsUnknownBytesAndMergesAcrossThem) {
  const Tokenizer tokenizer = load({});
  EXPECT_EQ(tokenizer.encode("axyb"), Ids({9}));
}

TEST(Bpe, MarksUnknownBytesIfItHasATokenForThem) {
  const Tokenizer each = load({.options = R"("type": "BPE", "unk_token": "?",)"});
  EXPECT_EQ(each.encode("axybz"), Ids({0, 7, 7, 1, 7}));
  const Tokenizer fused = load({.options = R"("type": "BPE", "unk_token": "?", "fuse_unk": true,)"});
  EXPECT_EQ(fused.encode("axybz"), Ids({0, 7, 1, 7}));
}

TEST(AddedTokens, MatchLeftmostAndThenLongest) {
  const Tokenizer tokenizer =
      load({.added = R"([{"content": "<a"}, {"content": "<a>"}, {"content": "a>>>"}])"});
  EXPECT_EQ(tokenizer.encode("b<a>>>c<aa>>>"), Ids({1, 16, 2, 15, 17}));
}

TEST(AddedTokens, KeepTheirIdInTheVocabularyOrTakeTheNext) {
  const Tokenizer tokenizer =
      load({.added = R"([{"id": 40, "content": "<s>"}, {"id": 41, "content": "abc"}])"});
  EXPECT_EQ(tokenizer.encode("<s>abc"), Ids({15, 14}));
}

TEST(AddedTokens, StripWhitespaceOnTheSideTheyName) {
  const Tokenizer tokenizer =
      load({.added = R"([{"content": "<l>", "lstrip": true}, {"content": "<r>", "rstrip": true}])"});
  EXPECT_EQ(tokenizer.encode("b \u2003\n<l> b"), Ids({1, 15, 3, 1}));
  EXPECT_EQ(tokenizer.encode("b <r> \u2003\nb"), Ids({1, 3, 16, 1}));
  EXPECT_EQ(tokenizer.encode("<r>  <l>"), Ids({16, 15}));
  EXPECT_EQ(tokenizer.encode("<r>\u001C b"), Ids({16, 3, 1}));
}

TEST(AddedTokens, CanInsistOnBeingAWholeWord) {
  const Tokenizer tokenizer = load({.added = R"([{"content": "cc", "single_word": true}])"});
  EXPECT_EQ(tokenizer.encode("cc écc cc_ cc?"), Ids({15, 3, 13, 2, 2, 3, 2, 2, 3, 15, 7}));
}

TEST(AddedTokens, AreSoughtAfterNormalizingUnlessSpecial) {
  const Tokenizer tokenizer = load({.added = R"([{"content": "CA"}, {"content": "CB", "special": true}])",
                                    .normalizer = R"({"type": "Lowercase"})"});
  EXPECT_EQ(tokenizer.encode("cA cb CB"), Ids({15, 3, 2, 1, 3, 16}));
}

TEST(Normalizer, GivesEachNormalForm) {
  const Tokenizer nfc = load({.normalizer = R"({"type": "NFC"})"});
  EXPECT_EQ(nfc.encode("e\u0301ａ"), Ids({13}));
  const Tokenizer nfkc = load({.normalizer = R"({"type": "NFKC"})"});
  EXPECT_EQ(nfkc.encode("e\u0301ａ"), Ids({13, 0}));
  const Tokenizer nfd = load({.normalizer = R"({"type": "NFD"})"});
  EXPECT_EQ(nfd.encode("çａ"), Ids({2}));
  const Tokenizer nfkd = load({.normalizer = R"({"type": "NFKD"})"});
  EXPECT_EQ(nfkd.encode("çａ"), Ids({2, 0}));
}

TEST(Normalizer, LeavesCharactersNewerThanTheReferenceKnows) {
  const Tokenizer tokenizer = load(
      {.normalizer = R"({"type": "Sequence", "normalizers": [{"type": "NFKC"}, {"type": "Lowercase"}]})"});
  EXPECT_EQ(tokenizer.encode("\U0001F16A"), Ids({2}));  // raised MC, from Unicode 6.1
  EXPECT_EQ(tokenizer.encode("\uA7F2"), Ids());         // raised C, from Unicode 14
}

TEST(Normalizer, LowersEachCharacterWithoutContext) {
  const Tokenizer tokenizer = load({.normalizer = R"({"type": "Lowercase"})",
                                    .vocab = R"({"a": 0, "i": 1, "Ï": 2, "ĥ": 3, "Ĥ": 4, "Ì": 5, "ĩ": 6})",
                                    .merges = R"([])"});
  EXPECT_EQ(tokenizer.encode("AΣ"), Ids({0, 2, 3}));
  EXPECT_EQ(tokenizer.encode("İ"), Ids({1, 5, 6}));
}

TEST(PostProcessor, FramesTheTextByATemplate) {
  const Tokenizer tokenizer = load({.added = R"([{"content": "<s>"}, {"content": "</s>"}])",
                                    .post_processor = R"({"type": "Sequence", "processors": [
          {"type": "ByteLevel", "add_prefix_space": true},
          {"type": "TemplateProcessing",
           "single": [{"SpecialToken": {"id": "start"}}, {"Sequence": {"id": "A"}},
                      {"SpecialToken": {"id": "end"}}],
           "special_tokens": {"start": {"ids": [15]}, "end": {"ids": [4, 16]}}}]})"});
  EXPECT_EQ(tokenizer.encode("ab"), Ids({15, 9, 4, 16}));
  EXPECT_EQ(tokenizer.encode(""), Ids({15, 4, 16}));
  EXPECT_EQ(tokenizer.encode_bare("ab</s>"), Ids({9, 16}));
}

TEST(PostProcessor, FramesTheTextAsRoberta) {
  const Tokenizer tokenizer =
      load({.post_processor = R"({"type": "RobertaProcessing", "cls": ["?", 7], "sep": ["Ċ", 4]})"});
  EXPECT_EQ(tokenizer.encode("ab"), Ids({7, 9, 4}));
}

TEST(Tokenizer, LooksUpTokensBothWays) {
  const Tokenizer tokenizer = load(
      {.added = R"([{"content": "<é>"}])", .vocab = R"({"Ġa": 0, "Ã": 1, "<a b>": 2})", .merges = R"([])"});
  EXPECT_EQ(tokenizer.vocabulary_size(), 4);
  EXPECT_EQ(tokenizer.find("Ġa"), 0);
  EXPECT_EQ(tokenizer.find("<é>"), 3);
  EXPECT_FALSE(tokenizer.find(" a"));
  EXPECT_EQ(tokenizer.text_of(0), " a");
  EXPECT_EQ(tokenizer.text_of(1), "\xC3");
  EXPECT_EQ(tokenizer.text_of(2), "<a b>");
  EXPECT_EQ(tokenizer.text_of(3), "<é>");
  EXPECT_EQ(tokenizer.text_of(4), "");
  EXPECT_EQ(tokenizer.text_of(-1), "");
}

TEST(Tokenizer, ReadsMalformedUtf8AsReplacementCharacters) {
  const Tokenizer tokenizer = load({.added = R"([{"content": "\ufffd"}])"});
  EXPECT_EQ(tokenizer.encode("a\uFFFD \uFFFD"), Ids({0, 15, 3, 15}));
  EXPECT_EQ(tokenizer.encode("a\xFF \xE2\x82"), tokenizer.encode("a\uFFFD \uFFFD"));
}

TEST(Tokenizer, EncodesAMegabyteOfOneCharacter) {
  constexpr size_t kSize = 1 << 20;
  const Tokenizer tokenizer = load({});
  EXPECT_EQ(tokenizer.encode(std::string(kSize, 'a')), Ids(kSize / 2, 10));
  EXPECT_EQ(tokenizer.encode(std::string(kSize, ' ')), Ids(kSize / 2, 12));
}

TEST(Tokenizer, DoesNotConfuseTokenizersOrThreads) {
  const Tokenizer merging = load({});
  const Tokenizer plain = load({.merges = R"([])"});
  const auto alternate = [&] {
    for (int round = 0; round < 1000; ++round) {
      ASSERT_EQ(merging.encode("ab aa"), Ids({9, 3, 10}));
      ASSERT_EQ(plain.encode("ab aa"), Ids({0, 1, 3, 0, 0}));
    }
  };
  const std::jthread other(alternate);
  alternate();
}

}  // namespace
}  // namespace assay::testing
