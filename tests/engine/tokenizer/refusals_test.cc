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
  EXPECT_TRUE(refused({.options = R"("type": "Unigram",)", .vocab = "[]"}, {"Unigram", "BPE"}));
  EXPECT_TRUE(refused({.normalizer = R"({"type": "Prepend"})"}, {"Prepend", "NFC"}));
  EXPECT_TRUE(refused({.pre_tokenizer = R"({"type": "Metaspace"})"}, {"Metaspace", "Digits"}));
  EXPECT_TRUE(refused({.post_processor = R"({"type": "Other"})"}, {"Other", "BertProcessing"}));
  EXPECT_TRUE(refused({.decoder = R"({"type": "WordPiece"})"}, {"WordPiece", "ByteLevel"}));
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

TEST(TokenizerRefuses, APatternThatWouldNeverFinish) {
  const Tokenizer tokenizer = load(splitting_at("(?:a|aa)+$"));
  EXPECT_TRUE(refuses([&] { tokenizer.encode(std::string(100, 'a') + "b"); }, {"gave up"}));
}

}  // namespace
}  // namespace assay::testing
