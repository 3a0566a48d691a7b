// Real encoders, against what transformers gave. The models are downloaded.
#include "base/files.h"
#include "base/text.h"
#include "engine/encoder/builtin_encoder.h"
#include "engine/text/model_tokenizer.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_encoder.h"

namespace assay::testing {
namespace {

constexpr double kTolerance = 1e-4;

class ReferenceEncoder : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED(); }

  // Gives each text, alone, with the reference's line for it.
  static void for_each_case(const std::function<void(TextViews, const Field&)>& check) {
    const std::string lines = read_file(shared_path("reference/encoders.jsonl"));
    for (const std::string& line : split(strip(lines), '\n')) {
      const Field peer = json_document(line, {"encoders.jsonl"});
      const std::string text = peer.at("text").text();
      SCOPED_TRACE(text);
      check(std::vector<std::string_view>{text}, peer);
    }
  }
};

TEST_F(ReferenceEncoder, EmbedsAlike) {
  const std::string model = "sentence-transformers/all-MiniLM-L6-v2";
  SKIP_WITHOUT_MODEL(model);
  const Tokenizer tokenizer = read_tokenizer(ModelFiles::open(model));
  const auto encoder = open_encoder(model, {});
  for_each_case([&](TextViews text, const Field& peer) {
    EXPECT_EQ(Value::list_of(tokenizer.encode(text[0])), peer.at("minilm_ids").value());
    const std::vector<float> ours = encoder->embed(text).at(0).at(0).values;
    const std::vector<Field> expected = peer.at("minilm_embedding").items();
    ASSERT_EQ(ours.size(), expected.size());
    for (size_t i = 0; i < ours.size(); ++i) ASSERT_NEAR(ours[i], expected[i].number(), kTolerance);
  });
}

TEST_F(ReferenceEncoder, ClassifiesAlike) {
  const std::string model = "distilbert/distilbert-base-uncased-finetuned-sst-2-english";
  SKIP_WITHOUT_MODEL(model);
  const auto encoder = open_encoder(model, {});
  for_each_case([&](TextViews text, const Field& peer) {
    const std::vector<float> ours = encoder->classify(text).at(0).at(0).values;
    ASSERT_EQ(ours.size(), 2);
    for (size_t i = 0; i < ours.size(); ++i)
      EXPECT_NEAR(ours[i], peer.at("sst2").at(encoder->labels()[i]).number(), kTolerance);
  });
}

TEST_F(ReferenceEncoder, FindsTheSameEntities) {
  const std::string model = "dslim/bert-base-NER";
  SKIP_WITHOUT_MODEL(model);
  const auto encoder = open_encoder(model, {});
  for_each_case([&](TextViews text, const Field& peer) {
    const std::vector<Entity> ours = encoder->find_entities(text).at(0);
    const std::vector<Field> expected = peer.at("ner").items();
    ASSERT_EQ(ours.size(), expected.size());
    for (size_t i = 0; i < ours.size(); ++i) {
      EXPECT_EQ(ours[i].type, expected[i].at("type").text());
      EXPECT_EQ(count_code_points(text[0].substr(0, ours[i].begin)), expected[i].at("start").integer());
      EXPECT_EQ(count_code_points(text[0].substr(0, ours[i].end)), expected[i].at("end").integer());
      EXPECT_NEAR(ours[i].score, expected[i].at("score").number(), kTolerance);
    }
  });
}

}  // namespace
}  // namespace assay::testing
