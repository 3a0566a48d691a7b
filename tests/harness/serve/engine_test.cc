#include <numeric>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "tests/harness/serve/serving.h"

namespace assay::testing {
namespace {

class ServedEngine : public ServeTest {
 protected:
  ServedEngine() {
    folder.write("tiny/chat_template.jinja",
                 "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant:");
    serve("--model tiny");
  }
};

TEST_F(ServedEngine, WritesWhatThePeerDoesStreamedOrNot) {
  for (size_t i = 0; const GenerateRequest& request : tiny_prompts()) {
    const std::string expected = peer_generations().at(i++);
    if (request.prompt.size() > 60) continue;  // the peer cuts what does not fit
    Value::Map body = {{"prompt", request.prompt},
                       {"max_tokens", request.max_tokens},
                       {"stop", Value::list_of(request.stop)},
                       {"temperature", 0}};
    EXPECT_EQ(answer(kCompletions, to_json(body)).at("choices").items().at(0).at("text").text(), expected);
    body.emplace_back("stream", true);
    const Streamed streamed = stream(kCompletions, to_json(body));
    EXPECT_EQ(streamed.text, expected);
    EXPECT_TRUE(streamed.is_done);
  }
}

TEST_F(ServedEngine, AChatIsTheEnginesOwn) {
  const std::string more = R"(, "max_tokens": 12, "temperature": 0)";
  const Field own = json_lines(done("generate --model tiny", saying("Hello", more)).out).at(0);
  const Field whole = answer(kChat, saying("Hello", more + R"(, "logprobs": true)"));
  const Field choice = whole.at("choices").items().at(0);
  EXPECT_EQ(choice.at("message").at("content").text(), own.at("text").text());
  EXPECT_EQ(choice.at("finish_reason").text(), own.at("finish_reason").text());
  EXPECT_EQ(choice.at("logprobs").at("content").items().size(),
            whole.at("usage").at("completion_tokens").integer());
  const Streamed streamed =
      stream(kChat, saying("Hello", more + R"(, "stream": true, "stream_options": {"include_usage": true})"));
  EXPECT_EQ(streamed.text, own.at("text").text());
  EXPECT_EQ(streamed.chunks.back().at("usage").value(), whole.at("usage").value());
}

TEST_F(ServedEngine, SamplesDifferAndASeedRepeatsThem) {
  const std::string body =
      R"({"prompt": ["a", "b"], "n": 2, "seed": 7, "max_tokens": 8, "ignore_eos": true})";
  const Field choices = answer(kCompletions, body).at("choices");
  ASSERT_EQ(choices.items().size(), 4);
  EXPECT_NE(choices.items()[0].at("text").text(), choices.items()[1].at("text").text());
  EXPECT_EQ(answer(kCompletions, body).at("choices").value(), choices.value());
}

TEST_F(ServedEngine, ARunThroughItHasTheEnginesBits) {
  folder.write("quiz.yaml",
               "{data: {rows: [{q: Café?}, {q: 日本}, {q: Which one}]}, prompt: '{{ q }}', choices: [this, "
               "é, that one], answer: this}");
  done("run --suite quiz.yaml --model tiny --out own");
  done("run --suite quiz.yaml --out text --model " + url);
  done("run --suite quiz.yaml --out tokens --tokenizer tiny --model " + url);
  EXPECT_EQ(journal("text"), journal("own"));
  EXPECT_EQ(journal("tokens"), journal("own"));
}

TEST_F(ServedEngine, EchoGivesEveryPromptTokenButTheFirstItsOdds) {
  const Field choice =
      answer(kCompletions, R"({"prompt": "naïve 😀", "echo": true, "logprobs": 1, "max_tokens": 0})")
          .at("choices")
          .items()
          .at(0);
  EXPECT_EQ(choice.at("text").text(), "naïve 😀");
  std::string joined;
  for (const Field& token : choice.at("logprobs").at("tokens").items()) joined += token.text();
  EXPECT_TRUE(joined.ends_with("naïve 😀"));
  const Value::List odds = choice.at("logprobs").at("token_logprobs").value().list();
  EXPECT_TRUE(odds.front().is_null());
  EXPECT_LT(odds.back().number(), 0);
}

TEST_F(ServedEngine, RefusesWhatItCannotDoInOpenAisForm) {
  const auto is_refused = [&](const char* path, const std::string& body, const std::string& part) {
    const HttpResponse response = post(path, body);
    EXPECT_EQ(response.status, 400) << body;
    return mentions(json_document(response.body, {}).at("error").at("message").text(), {part});
  };
  EXPECT_TRUE(
      is_refused(kChat, saying("a", R"(, "max_tokens": 500, "stream": true)"), "maximum context length"));
  EXPECT_TRUE(is_refused(kChat, saying("a", R"(, "tools": [{}])"), "tools"));
  EXPECT_TRUE(is_refused(kChat, saying("a", R"(, "temperature": -1)"), "temperature"));
  EXPECT_TRUE(is_refused(kChat, saying("a", R"(, "stream": "yes")"), "stream"));
  EXPECT_TRUE(is_refused(kChat, R"({"messages": []})", "no messages"));
  EXPECT_TRUE(is_refused(kCompletions, R"({"prompt": [1, 99999999]})", "prompt"));
  EXPECT_TRUE(is_refused(kCompletions, "[]", "object"));
  EXPECT_EQ(json_document(get("/v1/models").body, {}).at("data").items().at(0).at("max_model_len").integer(),
            96);
  EXPECT_EQ(post("/v1/guard/check", "{}").status, 404);
}

}  // namespace
}  // namespace assay::testing
