// Tiny encoders, against their slow twin or transformers.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "engine/cpu/kernels.h"
#include "engine/encoder/builtin_encoder.h"
#include "engine/encoder/entities.h"
#include "tests/engine/encoder/slow_encoder.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using Texts = std::vector<std::string_view>;

const Texts kTexts = {"the cat sat.", "", "a", "pads <pad> [PAD] count", "  two  spaces "};

// Of 101 tokens in either vocabulary. Each of its stretches starts a word, and so has the same tokens alone.
std::string long_text() {
  std::string text = "a";
  for (int i = 0; i < 50; ++i) text += {'.', static_cast<char>('a' + i * i % 26)};
  return text;
}

std::vector<std::vector<float>> values_of(const std::vector<EncodedText>& texts) {
  std::vector<std::vector<float>> values;
  for (const EncodedText& text : texts) {
    for (const EncodedWindow& window : text) values.push_back(window.values);
  }
  return values;
}

class EachFamily : public ::testing::TestWithParam<const char*> {
 protected:
  void open(EncoderHead head) {
    const TinyEncoder tiny(GetParam(), head);
    encoder = open_encoder(tiny.write(folder.path()), {});
    twin.emplace(tiny, folder.path());
  }

  // Of the text's own tokens, by the twin.
  std::vector<TokenLabel> labels_in(std::string_view text) {
    const DoubleRows logits = twin.value().token_logits(text);
    std::vector<TokenLabel> labels;
    for (const Doubles& row : std::span(logits).subspan(1, logits.size() - 2)) {
      const Doubles chances = softmax(row);
      const auto best = std::ranges::max_element(chances);
      labels.push_back({encoder->labels()[best - chances.begin()], static_cast<float>(*best)});
    }
    return labels;
  }

  void expect_entities(std::string_view text, const std::vector<TokenLabel>& labels) {
    const std::vector<Entity> expected = group_entities(twin.value().tokenizer.place(text), labels);
    const std::vector<Entity> got = encoder->find_entities(Texts{"the cat", text}).at(1);
    ASSERT_EQ(got.size(), expected.size()) << text;
    for (size_t i = 0; i < got.size(); ++i) {
      EXPECT_THAT(got[i], ::testing::FieldsAre("PET", expected[i].begin, expected[i].end,
                                               ::testing::FloatNear(expected[i].score, 3e-5F)));
    }
    entities_seen += got.size();
  }

  TempFolder folder;
  std::unique_ptr<Encoder> encoder;
  std::optional<SlowEncoder> twin;
  size_t entities_seen = 0;
};

INSTANTIATE_TEST_SUITE_P(Encoder, EachFamily, ::testing::Values("bert", "distilbert", "roberta"),
                         [](const auto& name) { return name.param; });

TEST_P(EachFamily, GivesEachTokensStateAfterAnyLayer) {
  open(EncoderHead::none);
  for (size_t layer = 0; layer <= encoder->layers(); ++layer) {
    const auto texts = encoder->token_states(kTexts, layer);
    for (size_t text = 0; text < kTexts.size(); ++text) {
      const DoubleRows expected = twin.value().states(kTexts[text], layer);
      ASSERT_EQ(texts[text].size(), expected.size());
      for (size_t token = 0; token < expected.size(); ++token) {
        EXPECT_TRUE(near(texts[text][token].values, expected[token])) << kTexts[text] << ", layer " << layer;
        EXPECT_EQ(texts[text][token].is_marker, token == 0 || token + 1 == expected.size());
      }
    }
  }
}

TEST_P(EachFamily, EmbedsWithOrWithoutAHead) {
  for (const EncoderHead head : {EncoderHead::none, EncoderHead::sequence}) {
    open(head);
    const auto embeddings = values_of(encoder->embed(kTexts));
    ASSERT_EQ(embeddings.size(), kTexts.size());
    for (size_t i = 0; i < kTexts.size(); ++i)
      EXPECT_TRUE(near(embeddings[i], twin.value().embedding(kTexts[i])));
    EXPECT_TRUE(encoder->embed({}).empty());
  }
}

TEST_P(EachFamily, Classifies) {
  open(EncoderHead::sequence);
  EXPECT_THAT(encoder->labels(), ::testing::ElementsAre("O", "B-PET", "I-PET"));
  const auto chances = values_of(encoder->classify(kTexts));
  ASSERT_EQ(chances.size(), kTexts.size());
  for (size_t i = 0; i < kTexts.size(); ++i)
    EXPECT_TRUE(near(chances[i], softmax(twin.value().sequence_logits(kTexts[i])))) << kTexts[i];
}

TEST_P(EachFamily, ReadsALongTextInWindowsThatOverlap) {
  open(EncoderHead::sequence);
  const std::string text = long_text();
  const EncodedText windows = encoder->classify(Texts{text}).at(0);
  // Each has room for 38 tokens, and repeats 9.
  const std::vector<std::pair<size_t, size_t>> expected = {{0, 38}, {29, 67}, {58, 96}, {87, 101}};
  ASSERT_EQ(windows.size(), expected.size());
  for (size_t i = 0; i < windows.size(); ++i) {
    const auto& [begin, end, chances] = windows[i];
    EXPECT_EQ(std::pair(begin, end), expected[i]);
    EXPECT_TRUE(near(chances, softmax(twin.value().sequence_logits(text.substr(begin, end - begin)))));
  }
  EXPECT_EQ(encoder->token_states(Texts{text}, 1).at(0).size(), TinyEncoder::kWindow);
}

TEST_P(EachFamily, LabelsEachTokenInTheWindowWhereItIsFurthestFromAnEdge) {
  open(EncoderHead::token);
  for (const std::string_view text : kTexts) expect_entities(text, labels_in(text));

  const std::string text = long_text().substr(0, 60);
  std::vector<TokenLabel> labels = labels_in(text.substr(0, 38));
  const std::vector<TokenLabel> later = labels_in(text.substr(29));
  labels.resize(33);
  labels.insert(labels.end(), later.begin() + 4, later.end());
  expect_entities(text, labels);
  EXPECT_GT(entities_seen, 3);
}

TEST_P(EachFamily, HasTheSameBitsInAnyBatchAndOnAnyThreads) {
  open(EncoderHead::sequence);
  const std::string text = long_text();
  Texts texts = kTexts;
  texts.insert(texts.begin() + 2, 5, text);
  const auto chances = values_of(encoder->classify(texts));
  const auto embeddings = values_of(encoder->embed(texts));

  const auto other = open_encoder(folder.path(), {.threads = 3, .batch_tokens = 1});
  auto meanwhile = std::async(std::launch::async, [&] { return values_of(other->embed(texts)); });
  std::vector<EncodedText> singly;
  for (const std::string_view& each : texts) singly.push_back(other->classify({&each, 1}).at(0));
  EXPECT_EQ(values_of(singly), chances);
  EXPECT_EQ(meanwhile.get(), embeddings);
}

TEST(Encoder, IsTransformersXlmRobertaAndDebertaOnEveryInstructionSet) {
  const std::vector<std::string> names = tiny_model_names("encoder");
  ASSERT_FALSE(names.empty());
  for (const std::string& name : names) {
    const TempFolder folder;
    TinyModel(name).write(folder.path());
    for (const cpu::Kernels& kernels : cpu::available_kernels()) {
      const auto encoder = open_encoder(
          folder.path(), {.instruction_set = std::string(kernels.instruction_set), .threads = 2});
      EXPECT_TRUE(encodes_as_transformers_does(*encoder, name)) << name << " on " << kernels.instruction_set;
    }
  }
}

TEST(Encoder, GivesEachLabelItsOwnChanceWhereTheyDoNotCompete) {
  const TempFolder folder;
  TinyEncoder tiny("bert", EncoderHead::sequence);
  set_member(tiny.model.config, "problem_type", "multi_label_classification");
  const auto encoder = open_encoder(tiny.write(folder.path()), {});
  Doubles expected = SlowEncoder(tiny, folder.path()).sequence_logits(kTexts[0]);
  for (double& value : expected) value = 1 / (1 + std::exp(-value));
  EXPECT_TRUE(near(encoder->classify(kTexts)[0][0].values, expected));
}

TEST(Encoder, PoolsAndCutsAsItsSentenceTransformersFilesSay) {
  const TempFolder folder;
  const TinyEncoder tiny("roberta");
  folder.write("modules.json", R"([{"type": "sentence_transformers.models.Transformer", "path": ""},
                                   {"type": "sentence_transformers.models.Pooling", "path": "pool"}])");
  folder.write("pool/config.json", R"({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false})");
  folder.write("sentence_bert_config.json", R"({"max_seq_length": 6, "do_lower_case": true})");
  const auto encoder = open_encoder(tiny.write(folder.path()), {});
  const EncodedText windows = encoder->embed(Texts{"A.B.C."}).at(0);
  ASSERT_EQ(windows.size(), 2);
  EXPECT_TRUE(
      near(windows[0].values, of_unit_length(SlowEncoder(tiny, folder.path()).states("a.b.").front())));

  using ::testing::Key;
  EXPECT_THAT(encoder->identity().digests,
              ::testing::ElementsAre(Key("config.json"), Key("merges.txt"), Key("model.safetensors"),
                                     Key("modules.json"), Key("pool/config.json"),
                                     Key("sentence_bert_config.json"), Key("vocab.json")));
}

}  // namespace
}  // namespace assay::testing
