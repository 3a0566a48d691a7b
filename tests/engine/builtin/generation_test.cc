#include <set>

#include "base/json.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

class Generation : public ::testing::Test {
 protected:
  std::unique_ptr<LanguageModel> open(const EngineOptions& options = {}) const {
    return open_builtin_model(model_, options);
  }
  Reply reply_to(const GenerateRequest& request) const { return generate_all(*open(), {request})[0][0]; }

  TempFolder folder;

 private:
  std::string model_ = TinyModel().write(folder.path());
};

TEST_F(Generation, IsLmEvalsWhenGreedy) {
  EXPECT_EQ(generate_texts(*open(), tiny_prompts()), peer_generations());
}

TEST_F(Generation, SamplesTheSameInAnyBatchOrderAndCache) {
  std::vector<GenerateRequest> requests;
  for (const char* prompt : {"the cat", "the cat sat", "a dog", ""})
    requests.push_back({.prompt = prompt,
                        .max_tokens = 80,
                        .samples = 5,
                        .sampling = {0.9, 50, 0.9},
                        .seed = requests.size()});
  const std::unique_ptr<LanguageModel> roomy = open();
  const auto expected = generate_all(*roomy, requests);
  std::set<std::string> distinct;
  for (const Reply& reply : expected[0]) distinct.insert(reply.text);
  EXPECT_EQ(distinct.size(), 5);

  const std::unique_ptr<LanguageModel> cramped = open({.threads = 1, .batch_tokens = 7, .cache_tokens = 160});
  EXPECT_EQ(generate_all(*cramped, requests), expected);
  EXPECT_GT(cramped->work().tokens_computed, roomy->work().tokens_computed) << "nothing was preempted";
  EXPECT_EQ(generate_all(*open({.threads = 3}), {requests[2]})[0], expected[2]);
  // Other bits in the logits, but no draw here is that close.
  EXPECT_EQ(generate_all(*open({.tensor_parallel = 3}), requests), expected);
  requests[0].seed = 99;
  EXPECT_NE(generate_all(*roomy, {requests[0]})[0], expected[0]);
}

TEST_F(Generation, FeedsAPromptOnceForAllItsSamples) {
  const std::unique_ptr<LanguageModel> model = open();
  generate_all(*model, {{.prompt = "0123456789", .max_tokens = 1, .samples = 40, .sampling = {1}}});
  EXPECT_EQ(model->work().tokens_requested, 400);
  EXPECT_EQ(model->work().tokens_computed, 10);
}

TEST_F(Generation, EndsAtATokenThatTheGenerationConfigNames) {
  const std::vector<Token> tokens = decode_all(*open(), {{{33}, 2}})[0];  // after "A"
  ASSERT_NE(tokens[0], tokens[1]);
  const Reply one_token = reply_to({.prompt = "A", .max_tokens = 1});
  EXPECT_TRUE(one_token.cut_off);
  folder.write("generation_config.json", to_json(Value::Map{{"eos_token_id", Value::List{270, tokens[1]}}}));
  EXPECT_EQ(reply_to({.prompt = "A", .max_tokens = 9}), Reply{one_token.text});
}

TEST_F(Generation, KnowsThatAPromptHasOpenedItsThinking) {
  const Reply reply = reply_to({.prompt = "the cat<think>\n", .max_tokens = 9});
  EXPECT_TRUE(reply.thinking_unfinished && reply.text.empty() && !reply.thinking.empty());
}

TEST_F(Generation, PutsMessagesInTheChatTemplateAndDropsASystemMessageThatItRefuses) {
  const GenerateRequest chat{.max_tokens = 9, .messages = {{"system", "be"}, {"user", "the cat"}}};
  EXPECT_TRUE(refuses([&] { reply_to(chat); }, {"chat template"}));
  folder.write("chat_template.jinja",
               "{% for m in messages %}{{ m.role[0] }}:{{ m.content }} {% endfor %}a:");
  EXPECT_EQ(reply_to(chat), reply_to({.prompt = "s:be u:the cat a:", .max_tokens = 9}));
  folder.write("chat_template.jinja",
               "{{ raise_exception('No system') if messages[0].role == 'system' else messages[0].content }}");
  EXPECT_TRUE(
      mentions(logged([&] { EXPECT_EQ(reply_to(chat), reply_to({.prompt = "the cat", .max_tokens = 9})); }),
               {"left out", "No system"}));
}

TEST_F(Generation, RefusesABudgetThatFillsTheWindow) {
  EXPECT_TRUE(refuses(
      [&] {
        reply_to({.prompt = "a", .max_tokens = 96, .origin = {"rows", 3}});
      },
      {"rows:3", "--max-tokens"}));
}

}  // namespace
}  // namespace assay::testing
