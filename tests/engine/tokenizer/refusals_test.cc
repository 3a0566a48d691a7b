#include "base/text.h"
#include "tests/engine/tokenizer/tiny_tokenizer.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

::testing::AssertionResult refused(const Parts& parts, std::vector<std::string> message) {
  message.emplace_back("tokenizer.json");
  return refuses([&] { load(parts); }, message);
}

Parts splitting_at(const std::string& regex) {
  return {.pre_tokenizer = R"({"type": "Sequence", "pretokenizers": [
      {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": ")" +
                           regex + R"("}},
      {"type": "ByteLevel", "add_prefix_space": false}]})"};
}

TEST(TokenizerRefuses, OtherComponentsByNameWithTheSupportedOnes) {
  EXPECT_TRUE(
      refused({.options = R"("type": "WordLevel",)", .vocab = "[]"}, {"WordLevel", "BPE", "Unigram"}));
  EXPECT_TRUE(refused({.normalizer = R"({"type": "StripAccents"})"}, {"StripAccents", "NFC", "Precompiled"}));
  EXPECT_TRUE(
      refused({.pre_tokenizer = R"({"type": "UnicodeScripts"})"}, {"UnicodeScripts", "Digits", "Metaspace"}));
  EXPECT_TRUE(refused({.post_processor = R"({"type": "Other"})"}, {"Other", "BertProcessing"}));
  EXPECT_TRUE(refused({.decoder = R"({"type": "WordPiece"})"}, {"WordPiece", "ByteLevel"}));
}

Parts decoding_with(const std::string& steps) {
  return {.pre_tokenizer = "null",
          .decoder = R"({"type": "Sequence", "decoders": [)" + steps + "]}",
          .options = R"("byte_fallback": true,)"};
}

TEST(TokenizerRefuses, OtherDecoders) {
  EXPECT_TRUE(refused(decoding_with(R"({"type": "CTC"})"), {"CTC", "ByteFallback"}));
  EXPECT_TRUE(
      refused(decoding_with(R"({"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 0, "stop": 1})"),
              {"Strip", "after Fuse"}));
}

TEST(TokenizerRefuses, ADamagedUnigram) {
  const auto unigram = [](const std::string& vocab) {
    return Parts{.pre_tokenizer = "null", .options = R"("type": "Unigram", "unk_id": 1,)", .vocab = vocab};
  };
  EXPECT_TRUE(refused(unigram("{}"), {"'model.vocab' is a map"}));
  EXPECT_TRUE(refused(unigram(R"([["a", -1], ["b"]])"), {"not a token and its score"}));
  EXPECT_TRUE(refused(unigram(R"([["a", -1]])"), {"model.unk_id", "beyond the vocabulary"}));
  for (const std::string table : {"", "not Base64", "AAAAAA==", "CAAAAAAAAAA="}) {
    EXPECT_TRUE(
        refused({.normalizer = R"({"type": "Precompiled", "precompiled_charsmap": ")" + table + "\"}"},
                {"precompiled_charsmap", "damaged"}))
        << table;
  }
}

TEST(TokenizerRefuses, OtherKindsOfBpe) {
  EXPECT_TRUE(refused({.options = R"("byte_fallback": true,)"}, {"model.byte_fallback"}));
  EXPECT_TRUE(refused({.options = R"("dropout": 0.1,)"}, {"model.dropout"}));
  EXPECT_TRUE(refused({.options = R"("continuing_subword_prefix": "##",)"}, {"continuing_subword_prefix"}));
  EXPECT_TRUE(refused({.options = R"("end_of_word_suffix": "</w>",)"}, {"end_of_word_suffix"}));
  EXPECT_TRUE(refused({.pre_tokenizer = "null"}, {"no ByteLevel step"}));
  EXPECT_TRUE(refused({.pre_tokenizer = R"({"type": "Digits"})"}, {"no ByteLevel step"}));
}

TEST(TokenizerRefuses, ADamagedModel) {
  EXPECT_TRUE(refused({.options = "", .merges = "null"}, {"has no 'type'"}));
  EXPECT_TRUE(refused({.vocab = "[]"}, {"'model.vocab' is a list"}));
  for (const std::string id : {"-1", "2000000000", "1.5", "null"}) {
    EXPECT_TRUE(refused({.vocab = R"({"a": )" + id + "}"}, {"no valid id"})) << id;
  }
  EXPECT_TRUE(refused({.merges = "7"}, {"model.merges", "a list"}));
  for (const std::string merge : {R"("ab")", R"("a b c")", R"(["a"])", R"(["a", 1])", "null"}) {
    EXPECT_TRUE(refused({.merges = "[" + merge + "]"}, {"not two tokens"})) << merge;
  }
  EXPECT_TRUE(refused({.merges = R"(["c c"])"}, {"cc", "vocabulary lacks"}));
  EXPECT_TRUE(refused({.options = R"("unk_token": "<unk>",)"}, {"<unk>", "vocabulary lacks"}));
  EXPECT_TRUE(refused({.added = R"([{"id": 15}])"}, {"has no 'content'"}));
}

TEST(TokenizerRefuses, ADamagedPostProcessor) {
  const auto roberta = [](const std::string& cls) {
    return R"({"type": "RobertaProcessing", "sep": ["a", 0], "cls": )" + cls + "}";
  };
  EXPECT_TRUE(refused({.post_processor = roberta("[]")}, {"not a pair"}));
  EXPECT_TRUE(refused({.post_processor = roberta(R"(["<s>", 15])")}, {"beyond the vocabulary"}));
  const std::string step = roberta(R"(["b", 1])");
  EXPECT_TRUE(
      refused({.post_processor = R"({"type": "Sequence", "processors": [)" + step + "," + step + "]}"},
              {"second step"}));
  EXPECT_TRUE(refused({.post_processor = R"({"type": "TemplateProcessing", "single": []})"}, {"0 times"}));
}

TEST(TokenizerRefuses, PatternsThatItMightMisread) {
  for (const std::string regex : {R"(\\w)", R"(\\h)", "[a[b]]", "[a&&b]", "a{1,3}+", "a{,3}", "(?m:.)"}) {
    EXPECT_TRUE(refused(splitting_at(regex), {"not supported"})) << regex;
  }
  for (const std::string regex : {"(a", R"(a\\)", R"(\\p{Alpha})"}) {
    EXPECT_TRUE(refused(splitting_at(regex), {"not valid"})) << regex;
  }
}

TEST(TokenizerRefuses, StepsThatGrowATextWithoutEnd) {
  const auto forty = [](const std::string& key, const std::string& step) {
    return R"({"type": "Sequence", ")" + key + R"(": [)" + join(std::vector(40, step), ",") + "]}";
  };
  const std::string doubling = R"({"type": "Replace", "pattern": {"String": "é"}, "content": "éé"})";
  for (const Parts& parts :
       {Parts{.normalizer = forty("normalizers", doubling)},
        Parts{.pre_tokenizer =
                  forty("pretokenizers", R"({"type": "ByteLevel", "add_prefix_space": false})")}})
    EXPECT_TRUE(refuses([&] { load(parts).encode("é"); }, {"tokenizer.json", "64 times"}));
}

TEST(TokenizerRefuses, APatternThatWouldNeverFinish) {
  const Tokenizer tokenizer = load(splitting_at("(?:a|aa)+$"));
  EXPECT_TRUE(refuses([&] { tokenizer.encode(std::string(100, 'a') + "b"); }, {"gave up"}));
}

}  // namespace
}  // namespace assay::testing
