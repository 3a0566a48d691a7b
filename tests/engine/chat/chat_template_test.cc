// Expected texts are what transformers 5 renders from the same files.
#include "engine/chat/chat_template.h"

#include <thread>

#include "tests/support/fixtures.h"

namespace assay {
namespace {

using testing::refuses;

class ChatTemplateTest : public ::testing::Test {
 protected:
  ChatTemplate load() const { return ChatTemplate(ModelFiles::open(folder_.path().string())); }
  std::string render() const { return load().render({{"user", "Hi"}}); }

  testing::TempFolder folder_;
};

TEST_F(ChatTemplateTest, RendersTurnsAndTheGenerationPrompt) {
  folder_.write("chat_template.jinja", R"({% for message in messages %}
  {% if message.tool_calls %}?{% endif %}
[{{ message.role }}] {{ message.content | trim }}
{% endfor %}
{% if add_generation_prompt and tools is none and documents is none %}[assistant]{% endif %}
)");
  EXPECT_EQ(load().render({{"system", "Be brief."}, {"user", " {{ é }} "}}),
            "[system] Be brief.\n[user] {{ é }}\n[assistant]");
  EXPECT_TRUE(refuses([&] { load().render({}); }, {"no messages"}));
}

TEST_F(ChatTemplateTest, TheFileComesBeforeTheConfig) {
  folder_.write("tokenizer_config.json", R"({"chat_template": "text"})");
  EXPECT_EQ(render(), "text");
  folder_.write("tokenizer_config.json", R"({"chat_template": [
    {"name": "tool_use", "template": "tools"}, {"name": "default", "template": "listed"}]})");
  EXPECT_EQ(render(), "listed");
  folder_.write("chat_template.jinja", "\uFEFFfile\r\n");
  EXPECT_EQ(render(), "\uFEFFfile");
}

TEST_F(ChatTemplateTest, SpecialTokensComeFromTheOlderFileOnlyBesideAnOlderConfig) {
  folder_.write(
      "chat_template.jinja",
      "{{ bos_token }},{{ eos_token }},{{ pad_token }},{{ eot_token }},{{ image }},{{ add_bos_token }}");
  folder_.write("special_tokens_map.json",
                R"({"eos_token": {"content": "e2"}, "pad_token": null, "eot_token": "t2"})");
  const std::string config = R"({"bos_token": {"__type": "AddedToken", "content": "b"}, "eos_token": "e",
    "pad_token": "p", "eot_token": "t", "extra_special_tokens": {"image": "i"}, "add_bos_token": true)";
  folder_.write("tokenizer_config.json", config + "}");
  EXPECT_EQ(render(), "b,e2,,t,i,");
  folder_.write("tokenizer_config.json", config + R"(, "added_tokens_decoder": {}})");
  EXPECT_EQ(render(), "b,e,p,t,i,");
}

TEST_F(ChatTemplateTest, AModelWithNoTemplateIsRefused) {
  const std::vector<std::string> parts = {"no chat template", "leave out --chat", "instruction-tuned"};
  EXPECT_TRUE(refuses([&] { load(); }, parts));
  folder_.write("tokenizer_config.json", R"({"chat_template": null})");
  EXPECT_TRUE(refuses([&] { load(); }, parts));
  folder_.write("tokenizer_config.json", R"({"chat_template": [{"name": "rag", "template": ""}]})");
  EXPECT_TRUE(refuses([&] { load(); }, {"tokenizer_config.json:1", "named 'default'"}));
}

TEST_F(ChatTemplateTest, ErrorsNameTheTemplatesFileAndLine) {
  folder_.write("tokenizer_config.json", R"({"chat_template": "\n\n{% include 'a' %}"})");
  EXPECT_TRUE(refuses([&] { load(); }, {"tokenizer_config.json (chat_template):3: the tag 'include'"}));
  folder_.write("chat_template.jinja", "\n{{ raise_exception('No \\x1b[2J' ~ messages[0].role) }}");
  EXPECT_TRUE(refuses([&] { render(); }, {"chat_template.jinja:2: ", "'No \\x1b[2Juser'"}));
  folder_.write("chat_template.jinja", "caf\xE9");
  EXPECT_TRUE(refuses([&] { load(); }, {"chat_template.jinja", "not UTF-8"}));
}

TEST_F(ChatTemplateTest, RendersFromManyThreads) {
  folder_.write("chat_template.jinja", "{% set n = namespace(a=messages[0].content) %}{{ n.a }}{{ n.b }}");
  const ChatTemplate shared = load();
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int n = 0; n < 300; ++n)
        EXPECT_EQ(shared.render({{"user", std::to_string(n)}}), std::to_string(n));
    });
  }
}

}  // namespace
}  // namespace assay
