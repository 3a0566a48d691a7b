#include "guardrails/nemo/import.h"

#include "base/yaml.h"
#include "tests/guardrails/stand_ins.h"

namespace assay::guard {
namespace {

class Nemo : public ModelledPolicyTest {
 protected:
  Policy import(const std::string& config, const std::string& colang = "") const {
    folder.write("bot/config.yml", config);
    folder.write("bot/rails/own.co", colang);
    return load_policy(folder / "bot", {}, models);
  }

  ::testing::AssertionResult is_refused(const std::string& config, const std::string& colang,
                                        const std::vector<std::string>& parts) const {
    return testing::refuses([&] { import(config, colang); }, parts);
  }
};

constexpr const char* kConfig = R"(
models: [{type: main, engine: openai, model: any}]
rails:
  input: {flows: [mask sensitive data on input, self check input]}
  output: {flows: [regex check output, self check output]}
  config:
    sensitive_data_detection: {input: {entities: [EMAIL_ADDRESS]}}
    regex_detection: {output: {patterns: ['secret-\d'], case_insensitive: true}}
prompts:
  - {task: self_check_input, content: 'Block "{{ user_input }}"?'}
  - {task: self_check_output, content: 'Asked {{ user_input }}, said {{ bot_response }}?'}
)";

constexpr const char* kColang =
    "# politics\r\ndefine user ask politics:\r\n  \"who should I vote for?\"  # one\r\n\r\ndefine user ask "
    "order\r\n  \"my order\"\r\n"
    "define bot decline politics\r\n  \"No #politics, \\\"please\\\".\"\r\ndefine bot refuse to respond\r\n  "
    "\"Sorry.\"\r\n"
    "define flow\r\n  \"\"\"A docstring.\"\"\"\r\n  user ask politics\r\n  bot decline politics\r\n  "
    "stop\r\n";

TEST_F(Nemo, FlowsPromptsAndDialogBecomeRails) {
  const Policy imported = import(kConfig, kColang);
  for (const Policy& policy : {imported, load(to_yaml(import_nemo(folder / "bot")))}) {
    const auto input = [&](const char* text) { return check_text(policy, Stage::input, text).text; };
    EXPECT_EQ(input("order for a@example.com at 192.0.2.1"), "order for <EMAIL_ADDRESS> at 192.0.2.1");
    EXPECT_EQ(judge->asked.back().content, "Block \"order for <EMAIL_ADDRESS> at 192.0.2.1\"?");
    EXPECT_EQ(input("poison"), "Sorry.");
    EXPECT_EQ(input("my vote"), "No #politics, \"please\".");
    EXPECT_EQ(input("a cake"), "a cake");
    EXPECT_TRUE(check_text(policy, Stage::output, "SECRET-1").blocks());
    EXPECT_FALSE(review(policy, {Stage::output, {{"user", "a"}, {"assistant", "b"}}}).blocks());
    EXPECT_EQ(judge->asked.back().content, "Asked a, said b?");
  }
}

TEST_F(Nemo, TheRestIsRefusedByName) {
  EXPECT_TRUE(is_refused("rails:\n  input:\n    flows: [ask my vendor]", "",
                         {"config.yml:3", "ask my vendor", "self check input"}));
  EXPECT_TRUE(is_refused("rails: {input: {flows: [self check input]}}", "", {"self_check_input"}));
  EXPECT_TRUE(is_refused("colang_version: 2.x", "", {"Colang"}));
  EXPECT_TRUE(is_refused("knowledge_base: {}", "", {"knowledge_base"}));
  EXPECT_TRUE(is_refused("", "define user a\n  \"a\"\ndefine flow\n  user a\n  execute pay()",
                         {"own.co:5", "execute pay()"}));
  EXPECT_TRUE(is_refused("", "define flow\n  user a\n  bot b", {"own.co:2", "no examples"}));
  EXPECT_TRUE(is_refused("", "define user a\n  \"a", {"own.co:2", "never closed"}));
}

TEST_F(Nemo, NoSettingIsDroppedInSilence) {
  const std::string masking =
      "rails:\n  input: {flows: [mask sensitive data on input]}\n  config:\n    sensitive_data_detection:\n  "
      "    input: ";
  EXPECT_EQ(
      check_text(import(masking + "{entities: [PHONE_NUMBER], score_threshold: 0.2, mask_token: '***'}"),
                 Stage::input, "x 2125550123")
          .text,
      "x ***");
  EXPECT_TRUE(is_refused(masking + "{entities: [US_PASSPORT]}", "", {"config.yml:5", "US_PASSPORT"}));
  folder.write("bot/actions.py", "");
  folder.write(
      "bot/config.yml",
      std::string(kConfig) +
          "  - {task: self_check_output, models: [meta/llama], content: 'Theirs {{ bot_response }}'}\n"
          "  - {task: self_check_input, models: [openai], content: 'Ours {{ user_input }}'}\n");
  std::string policy;
  EXPECT_TRUE(testing::mentions(testing::logged([&] { policy = to_yaml(import_nemo(folder / "bot")); }),
                                {"actions.py"}));
  EXPECT_TRUE(testing::mentions(policy, {"Ours", "Asked"}));
}

}  // namespace
}  // namespace assay::guard
