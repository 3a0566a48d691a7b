#include "base/files.h"
#include "engine/encoder/builtin_encoder.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_encoder.h"

namespace assay::testing {
namespace {

class EncoderRefuses : public ::testing::Test {
 protected:
  std::unique_ptr<Encoder> open() const { return open_encoder(tiny.write(folder.path()), {}); }

  ::testing::AssertionResult with(const char* key, const Value& value,
                                  const std::vector<std::string>& parts) {
    tiny = TinyEncoder("bert", EncoderHead::sequence);
    set_member(tiny.model.config, key, value);
    return refuses([&] { open(); }, parts);
  }

  const std::vector<std::string_view> texts = {"the cat"};
  TempFolder folder;
  TinyEncoder tiny;
};

TEST_F(EncoderRefuses, AConfigThatItWouldMisread) {
  EXPECT_TRUE(with("model_type", "mpnet", {"config.json", "mpnet", "distilbert"}));
  EXPECT_TRUE(with("is_decoder", true, {"decoder"}));
  EXPECT_TRUE(with("position_embedding_type", "relative_key", {"relative_key", "absolute"}));
  EXPECT_TRUE(with("hidden_act", "mish", {"mish", "gelu"}));
  EXPECT_TRUE(with("architectures", Value::List{"BertForRanking"}, {"BertForRanking"}));
  EXPECT_TRUE(with("quantization_config", Value::Map{{"quant_method", "gptq"}}, {"gptq"}));
  EXPECT_TRUE(with("num_attention_heads", 7, {"64", "7 heads"}));
}

TEST_F(EncoderRefuses, AFormOfDebertaThatItLacks) {
  const auto deberta_with = [&](const char* key, const Value& value, const std::vector<std::string>& parts) {
    TinyModel deberta("deberta_v3");
    set_member(deberta.config, key, value);
    return refuses([&] { open_encoder(deberta.write(folder.path()), {}); }, parts);
  };
  EXPECT_TRUE(deberta_with("model_type", "deberta", {"'deberta'", "xlm-roberta, deberta-v2"}));
  EXPECT_TRUE(deberta_with("conv_kernel_size", 3, {"config.json:", "conv_kernel_size", "DeBERTa-v3"}));
  EXPECT_TRUE(deberta_with("embedding_size", 32, {"embedding_size"}));
  EXPECT_TRUE(deberta_with("position_buckets", 100, {"100 buckets", "50 positions"}));
  EXPECT_TRUE(deberta_with("pooler_hidden_act", "mish", {"mish", "gelu, tanh, relu"}));
}

TEST_F(EncoderRefuses, FilesThatDoNotBelongTogether) {
  EXPECT_TRUE(with("vocab_size", 20, {"61 tokens", "only 20"}));
  EXPECT_TRUE(with("id2label", Value::Map{{"0", "only"}}, {"classifier.weight", "[3, 64]", "[1, 64]"}));
  EXPECT_TRUE(with("num_hidden_layers", 3, {"no tensor", "layer.2"}));
}

TEST_F(EncoderRefuses, ATokenizerOrAModuleOfAnotherKind) {
  folder.write("tokenizer_config.json", R"({"tokenizer_class": "BertJapaneseTokenizer"})");
  EXPECT_TRUE(refuses([&] { open(); }, {"tokenizer_config.json", "BertJapaneseTokenizer"}));
  folder.write("tokenizer_config.json", R"({"model_max_length": 5})");
  EXPECT_TRUE(refuses([&] { open(); }, {"5 tokens", "model_max_length"}));
  folder.write("modules.json", R"([{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}])");
  EXPECT_TRUE(refuses([&] { open(); }, {"modules.json", "Dense"}));
}

TEST_F(EncoderRefuses, WhatItsModelCannotDo) {
  const auto encoder = open();
  EXPECT_TRUE(refuses([&] { encoder->classify(texts); }, {"ForSequenceClassification"}));
  EXPECT_TRUE(refuses([&] { encoder->find_entities(texts); }, {"ForTokenClassification"}));
  EXPECT_TRUE(refuses([&] { encoder->token_states(texts, 3); }, {"no layer 3", "0 to 2"}));
}

TEST_F(EncoderRefuses, ToPassOnANumberThatIsNotFinite) {
  tiny.write(folder.path());
  const std::string weights = read_file(folder / "model.safetensors");
  folder.write("model.safetensors", weights.substr(0, weights.size() - 4) + "\xFF\xFF\xFF\x7F");
  EXPECT_TRUE(fails(Fault::run, [&] { open_encoder(folder.path(), {})->embed(texts); }, {"not a finite"}));
}

}  // namespace
}  // namespace assay::testing
