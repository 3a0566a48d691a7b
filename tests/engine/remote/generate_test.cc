#include <algorithm>
#include <set>

#include "tests/engine/remote/served.h"

namespace assay::testing {
namespace {

GenerateRequest chat_request(std::vector<std::string> stop = {}, size_t max_tokens = 50) {
  return {.max_tokens = max_tokens,
          .stop = std::move(stop),
          .messages = {{"system", "Be brief."}, {"user", "Hi"}}};
}

TEST(RemoteGenerate, SendsEverySettingThatChangesTheText) {
  Served served;
  served.always({.text = " é one two"});
  EXPECT_EQ(served.reply_to({"a b", 9, {"\n"}}), Reply{" é one two"});
  Value::Map body = served.last().body.map();
  std::erase_if(body, [](const auto& field) { return field.first == "seed"; });
  EXPECT_EQ(Value(body), json(R"({"model": "fake", "prompt": "a b", "max_tokens": 9, "stop": ["\n"],
      "temperature": 0, "top_p": 1, "stream": true, "stream_options": {"include_usage": true}})"));
  EXPECT_EQ(served.model->work().tokens_requested, 2 + 3);
  EXPECT_EQ(served.model->work().tokens_computed, 2 + 3);
  EXPECT_EQ(served.model->work().tokens_planned, 0);

  EXPECT_EQ(served.reply_to({"a", 2, {}, 1, {0.5, 7, 0.25}}), (Reply{.text = " é one", .cut_off = true}));
  EXPECT_EQ(served.last()["temperature"], 0.5);
  EXPECT_EQ(served.last()["top_k"], 7);
  EXPECT_EQ(served.last()["top_p"], 0.25);
}

TEST(RemoteGenerate, GivesEachSampleItsOwnSeed) {
  Served served;
  served.server.script([](const FakeRequest& request) { return FakeAnswer{to_json(request["seed"])}; });
  const auto results = served.generate_all(
      {{.samples = 3, .seed = 1}, {.samples = 3, .seed = 2}, {.samples = 3, .seed = 1}, {.samples = 0}});
  EXPECT_EQ(results[0].replies, results[2].replies);
  std::set<int> seeds;
  for (const GenerateResult& result : results) {
    for (const Reply& reply : result.replies) seeds.insert(std::stoi(reply.text));
  }
  EXPECT_EQ(seeds.size(), 6);
  EXPECT_GE(*seeds.begin(), 0);
}

TEST(RemoteGenerate, SwitchesOffTheDefaultsOfServersThatItKnows) {
  const GenerateRequest sampled{.prompt = "a", .sampling = {.temperature = 1}};
  const Served vllm({.owner = "vllm"});
  vllm.generate(sampled);
  EXPECT_EQ(vllm.last()["repetition_penalty"], 1);
  EXPECT_EQ(vllm.last()["top_k"], -1);
  const Served llama({.owner = "llamacpp"});
  llama.generate(sampled);
  EXPECT_EQ(llama.last()["samplers"], json(R"(["temperature", "top_p"])"));
}

TEST(RemoteGenerate, SendsConversationsToTheChatApi) {
  const Served served;
  EXPECT_EQ(served.reply_to(chat_request()).text, "Hello there.");
  EXPECT_EQ(served.last().path, "/v1/chat/completions");
  EXPECT_EQ(served.last()["messages"],
            json(R"([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}])"));
  EXPECT_TRUE(refuses([] { Served({.chat = false}).model->generate({chat_request()}); }, {"404"}));
}

TEST(RemoteGenerate, WrapsAPromptForTheChatApiWithOneWarning) {
  for (const Served& served : {Served({.completions = false}), Served({}, {.api = ServerApi::chat})}) {
    const std::string log = logged([&] {
      served.generate_all({{"a"}, {"b"}});
      served.generate({"c"});
    });
    EXPECT_TRUE(mentions(log, {"user's message"}));
    EXPECT_EQ(std::ranges::count(log, '\n'), 1);
    EXPECT_EQ(served.last()["messages"], json(R"([{"role": "user", "content": "c"}])"));
    EXPECT_EQ(served.model->identity().libraries, "chat API");
  }
  EXPECT_TRUE(refuses([] { Served({.completions = false}, {.api = ServerApi::completions}); }, {"404"}));
}

TEST(RemoteGenerate, GivesWayToAStrictServer) {
  Served served({.completions = false});
  served.server.script([](const FakeRequest& request) -> FakeAnswer {
    if (!request["max_tokens"].is_null())
      return {.status = 400, .error = "'max_tokens' is not supported. Use 'max_completion_tokens'."};
    for (const std::string field : {"temperature", "stop", "stream_options"}) {
      if (!request[field].is_null()) return {.status = 400, .error = "Unsupported parameter: " + field};
    }
    return {"one two three"};
  });
  EXPECT_TRUE(mentions(logged([&] { served.model = open_remote_model(served.server.url(), {}); }),
                       {"refuses temperature"}));
  EXPECT_EQ(served.model->identity().libraries, "chat API, without temperature");
  EXPECT_EQ(served.reply_to(chat_request({" three"}, 7)).text, "one two");
  EXPECT_EQ(served.last()["max_completion_tokens"], 7);
}

TEST(RemoteGenerate, HangsUpAtAStopStringThatItCouldNotSend) {
  Served served({}, {.retries = 0});
  served.always({.text = "one two three four", .finish_reason = "", .cut_after = 10'000, .stall = true});
  EXPECT_EQ(served.reply_to({"a", 50, {"1", "2", "3", "4", "o th"}}), Reply{"one tw"});
  EXPECT_EQ(served.last()["stop"], json(R"(["1", "2", "3", "4"])"));
}

TEST(RemoteGenerate, CutsALongPromptFromTheLeft) {
  const TinyTokenizer tiny;
  const Served served({.window = 8}, {.tokenizer = tiny.path});
  EXPECT_FALSE(served.generate({"123", 5}).truncated);
  EXPECT_EQ(served.last()["prompt"], "123");
  EXPECT_TRUE(served.generate({"12345", 5}).truncated);
  EXPECT_EQ(served.last()["prompt"], json("[19, 20, 21]"));
  EXPECT_TRUE(refuses([&] { served.model->generate({{"1", 8}}); }, {"no room"}));
}

TEST(RemoteGenerate, KeepsThinkingApartInEveryForm) {
  const std::vector<FakeAnswer> forms = {
      {.text = "\n\nYes.", .reasoning = "Let me see."},
      {.text = "Yes.", .reasoning = "Let me see.", .unstreamed = true},
      {.text = "<think>\nLet me see.\n</think>\n\nYes."},
      {.text = "Let me see.\n</think>\n\nYes.\n\nMore."},
      {.body = R"({"choices": [{"finish_reason": "stop", "message":
                  {"reasoning": "Let me see.", "reasoning_content": "Let me see.", "content": "Yes."}}]})"},
      {.body = R"({"choices": [{"finish_reason": "stop", "message": {"content":
                  [{"thinking": [{"text": "Let me see."}]}, {"text": "Yes."}]}}]})"},
      {.body =
           "data: {\"choices\": [{\"delta\": {\"reasoning\": \"Let me see.\", \"content\": null}}]}\r\n\r\n"
           "data: {\"choices\": [{\"delta\": {\"content\": \"Yes.\"}, \"finish_reason\": \"stop\"}]}"}};
  for (const FakeAnswer& form : forms) {
    Served served;
    served.always(form);
    EXPECT_EQ(served.reply_to(chat_request({"\n\n"})), (Reply{"Yes.", "Let me see."}))
        << &form - forms.data();
  }
}

TEST(RemoteGenerate, LetsNoStopStringEndTheThinking) {
  Served served;
  served.always({.text = "B. Next", .reasoning = "Is it A. No"});
  EXPECT_EQ(served.reply_to(chat_request({"."})), (Reply{"B", "Is it A. No"}));
  served.server.forget_requests();
  EXPECT_EQ(served.reply_to(chat_request({"."}, 2)), (Reply{"", "Is it", true, true}));
  EXPECT_EQ(served.server.requests().size(), 1);

  served.always({.text = "Hm. </think> B. Next"});
  EXPECT_EQ(served.reply_to({"Q <think>\n", 50, {"."}}), (Reply{"B", "Hm."}));
  // One reply that thinks does not make the next one a thought.
  served.always({.text = "C. Next"});
  EXPECT_EQ(served.reply_to(chat_request({"."})), Reply{"C"});
}

}  // namespace
}  // namespace assay::testing
