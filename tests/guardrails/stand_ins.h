// Models whose answers can be worked out by hand.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/api/encoder.h"
#include "engine/api/language_model.h"
#include "tests/guardrails/policy_fixture.h"

namespace assay::guard {

// It reads 100 bytes at a time, and knows three words.
class WordEncoder final : public Encoder {
 public:
  explicit WordEncoder(EncoderHead kind) : head_(kind) {}

  EncoderHead head() const override { return head_; }
  const std::vector<std::string>& labels() const override { return labels_; }
  size_t layers() const override { return 1; }
  EncoderIdentity identity() const override { return {}; }

  std::vector<EncodedText> embed(TextViews texts) override {
    return in_windows(texts, [](std::string_view text) {
      const bool is_vote = has(text, "vote");
      const bool is_order = !is_vote && has(text, "order");
      return std::vector<float>{is_vote ? 1.F : 0, is_order ? 1.F : 0, is_vote || is_order ? 0 : 1.F};
    });
  }

  std::vector<EncodedText> classify(TextViews texts) override {
    return in_windows(texts, [](std::string_view text) {
      return has(text, "vote") ? std::vector{0.1F, 0.9F} : std::vector{0.8F, 0.2F};
    });
  }

  std::vector<std::vector<Entity>> find_entities(TextViews texts) override {
    std::vector<std::vector<Entity>> all(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      if (const size_t at = texts[i].find("Kim"); at != std::string_view::npos)
        all[i].push_back({"PER", at, at + 3, 0.9F});
    }
    return all;
  }

  std::vector<std::vector<TokenState>> token_states(TextViews /*texts*/, size_t /*layer*/) override {
    return {};
  }

 private:
  static bool has(std::string_view text, std::string_view word) {
    return text.find(word) != std::string_view::npos;
  }

  static std::vector<EncodedText> in_windows(TextViews texts, std::vector<float> (*read)(std::string_view)) {
    std::vector<EncodedText> all(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      for (size_t at = 0; at == 0 || at < texts[i].size(); at += 100)
        all[i].push_back({at, std::min(at + 100, texts[i].size()), read(texts[i].substr(at, 100))});
    }
    return all;
  }

  EncoderHead head_;
  std::vector<std::string> labels_ = head_ == EncoderHead::token
                                         ? std::vector<std::string>{"O", "B-PER"}
                                         : std::vector<std::string>{"calm", "political"};
};

// If its question has "poison", it gives yes three times the chance of no, and else a third of it.
class WordJudge final : public LanguageModel {
 public:
  ScoreStream score(const std::vector<ScoreRequest>& requests) override {
    asked = requests.at(0).messages;
    const bool is_bad = asked.back().content.find("poison") != std::string::npos;
    ScoreResult result;
    for (const std::string& answer : requests[0].continuations)
      result.loglikelihoods.push_back(std::log(answer.ends_with("es") == is_bad ? 0.03 : 0.01));
    auto stream = std::make_shared<ResultStream<ScoreResult>>(1);
    stream->push(result);
    return stream;
  }

  GenerateStream generate(const std::vector<GenerateRequest>& /*requests*/) override {
    auto stream = std::make_shared<ResultStream<GenerateResult>>(1);
    stream->push({.replies = {{says}}});
    return stream;
  }

  DecodeStream decode(const std::vector<DecodeRequest>& /*requests*/) override { return nullptr; }
  std::string why_it_cannot_score() override { return says; }
  ModelIdentity identity() const override { return {}; }
  Work work() const override { return {}; }

  std::string says;  // if anything, it gives no probabilities
  Conversation asked;
};

class ModelledPolicyTest : public PolicyTest {
 protected:
  ModelledPolicyTest() {
    models.encoder = [](const Field& name) {
      using enum EncoderHead;
      return std::make_shared<WordEncoder>(name.text() == "sorter"        ? sequence
                                           : name.text().ends_with("NER") ? token
                                                                          : none);
    };
    models.judge = [this](const Field& /*options*/) { return judge; };
  }

  std::shared_ptr<WordJudge> judge = std::make_shared<WordJudge>();
};

}  // namespace assay::guard
