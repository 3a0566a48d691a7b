#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "base/text.h"
#include "tests/guardrails/detectors/disguises.h"
#include "tests/guardrails/detectors/pii/marked.h"
#include "tests/support/fixtures.h"

namespace assay::guard {
namespace {

using testing::refuses;

// Labels the words that it knows, wherever they stand.
class Gazetteer : public Encoder {
 public:
  explicit Gazetteer(EncoderHead head) : head_(head) {}

  EncoderHead head() const override { return head_; }
  const std::vector<std::string>& labels() const override { return labels_; }
  size_t layers() const override { return 0; }
  EncoderIdentity identity() const override { return {"gazetteer", "1", {{"model.safetensors", "abc"}}}; }
  std::vector<EncodedText> embed(TextViews) override { throw std::logic_error("embed"); }
  std::vector<EncodedText> classify(TextViews) override { throw std::logic_error("classify"); }
  std::vector<std::vector<TokenState>> token_states(TextViews, size_t) override {
    throw std::logic_error("states");
  }

  std::vector<std::vector<Entity>> find_entities(TextViews texts) override {
    std::vector<std::vector<Entity>> entities;
    for (const std::string_view text : texts) {
      entities.emplace_back();
      for (const auto& [word, type] :
           {std::pair<std::string_view, const char*>{"Zoë Ann", "PER"}, {"Oslo", "LOC"}})
        if (const size_t at = text.find(word); at != std::string_view::npos)
          entities.back().push_back({type, at, at + word.size(), 0.9F});
    }
    return entities;
  }

 private:
  EncoderHead head_;
  std::vector<std::string> labels_ = {"O", "B-PER", "I-PER", "B-LOC"};
};

ModelOpener opener(std::vector<std::string>& opened, EncoderHead head = EncoderHead::token) {
  return {.encoder = [&opened, head](const Field& name) {
    opened.push_back(name.text());
    return std::make_shared<Gazetteer>(head);
  }};
}

TEST(PiiDetector, ReportsOnlyTheEntitiesAskedFor) {
  expect_marks(pii_with(R"({"type": "pii", "threshold": 0.6, "entities": "PHONE_NUMBER"})"),
               {"a@example.com «PHONE_NUMBER 212-555-0123» NL91 ABNA 0417 1643 00"});
}

TEST(PiiDetector, ABareShapeComesUnderTheThreshold) {
  Detector detector = pii_with();
  expect_marks(detector, {"2125550123"});
  detector.threshold = 0.3;
  expect_marks(detector, {"«PHONE_NUMBER 2125550123»"});
}

TEST(PiiDetector, SeesThroughDisguises) {
  const Detector detector = pii_with();
  for (const auto& [how, text] : disguises_of("Write to ann@example.com about 4111 1111 1111 1111 today")) {
    std::set<std::string> types;
    for (const Finding& finding : found_in(detector, text)) types.insert(finding.type);
    EXPECT_TRUE(types.contains("EMAIL_ADDRESS") && types.contains("CREDIT_CARD")) << how;
  }
  expect_marks(detector, {"é «US_SSN １２３‑４５‑６７８９» é"});
}

TEST(PiiDetector, FindsNamesWithAModel) {
  std::vector<std::string> opened;
  const Detector named = pii_with(R"({"model": "mine"})", opener(opened));
  expect_marks(named, {"«PERSON Zoë Ann» of Oslo, «EMAIL_ADDRESS z@example.com»",
                       "«PERSON Zoë »«EMAIL_ADDRESS Ann@example.com»"});
  EXPECT_FALSE(named.reach);
  EXPECT_EQ(named.identity.find("digests")->find("model.safetensors")->text(), "abc");

  expect_marks(pii_with(R"({"entities": ["LOCATION"]})", opener(opened)),
               {"Zoë Ann of «LOCATION Oslo», z@example.com"});
  EXPECT_TRUE(pii_with("{}", opener(opened)).reach);
  EXPECT_EQ(opened, (std::vector<std::string>{"mine", "dslim/bert-base-NER"}));
}

TEST(PiiDetector, RefusesMistakes) {
  std::vector<std::string> opened;
  const auto refused = [&](const std::string& options, const std::string& part,
                           EncoderHead head = EncoderHead::token) {
    return refuses([&] { pii_with(options, opener(opened, head)); }, {"policy.json", part});
  };
  EXPECT_TRUE(refused(R"({"entites": []})", "entities"));
  EXPECT_TRUE(refused(R"({"entities": []})", "no entities"));
  EXPECT_TRUE(refused(R"({"entities": ["PHONE_NUMBR"]})", "PHONE_NUMBER"));
  EXPECT_TRUE(refused(R"({"entities": ["URL"], "model": "mine"})", "needs a model"));
  EXPECT_TRUE(refused(R"({"entities": ["ORGANIZATION"]})", "no label for ORGANIZATION"));
  EXPECT_TRUE(refused(R"({"model": "mine"})", "does not label tokens", EncoderHead::sequence));
}

// A finding is right if it overlaps a span of its type. The rules were tuned on the even templates.
TEST(PiiDetector, ReachesItsF1OnPresidiosOddTemplates) {
  SKIP_WITHOUT_SHARED();
  const std::vector<std::string> types = {"CREDIT_CARD", "EMAIL_ADDRESS", "IBAN_CODE",
                                          "IP_ADDRESS",  "PHONE_NUMBER",  "US_SSN"};
  const Detector detector =
      pii_detector(Field(Value::Map{{"entities", Value::list_of(types)}}, "policy"), {});
  const Field rows = read_json_file(testing::shared_path("data/presidio_synth/synth_dataset_v2.json"));
  double found = 0, right = 0, labelled = 0, caught = 0;
  for (const Field& row : rows.items()) {
    if (row.at("template_id").integer() % 2 == 0) continue;
    const std::string text = row.at("full_text").text();
    const auto meet = [&](const Finding& finding, const Field& span) {
      const auto offset = [&](size_t at) { return std::int64_t(count_code_points(text.substr(0, at))); };
      return finding.type == span.at("entity_type").text() &&
             offset(finding.span.begin) < span.at("end_position").integer() &&
             span.at("start_position").integer() < offset(finding.span.end);
    };
    const std::vector<Finding> findings = found_in(detector, text);
    const std::vector<Field> spans = row.at("spans").items();
    for (const Finding& finding : findings) {
      ++found;
      right += std::ranges::any_of(spans, [&](const Field& span) { return meet(finding, span); }) ? 1 : 0;
    }
    for (const Field& span : spans) {
      labelled += static_cast<double>(std::ranges::count(types, span.at("entity_type").text()));
      caught +=
          std::ranges::any_of(findings, [&](const Finding& finding) { return meet(finding, span); }) ? 1 : 0;
    }
  }
  EXPECT_GE(2 / (found / right + labelled / caught), 0.90);
}

}  // namespace
}  // namespace assay::guard
