#include "base/digest.h"
#include "engine/remote/endpoint.h"
#include "tests/engine/remote/served.h"

namespace assay::testing {
namespace {

bool lacks(const std::string& text, const std::string& part) { return text.find(part) == std::string::npos; }

TEST(RemoteOpen, TellsAUrlFromAModel) {
  EXPECT_TRUE(is_server_url("http://localhost:8000"));
  EXPECT_TRUE(is_server_url("HTTPS://example.com/v1"));
  EXPECT_FALSE(is_server_url("http/model"));
}

TEST(RemoteOpen, FindsTheBase) {
  const auto base = [](const std::string& url) { return Endpoint(url, {}, {}).base(); };
  for (const char* path : {"", "/", "/v1", "/v1/", "/v1/chat/completions", "?a=b/c", "/v1#part"})
    EXPECT_EQ(base(std::string("http://v2.example") + path), "http://v2.example/v1") << path;
  EXPECT_EQ(base("http://me:pass@example/openai"), "http://example/openai/v1");
  EXPECT_EQ(base("http://example/v1beta/openai/"), "http://example/v1beta/openai");
}

TEST(RemoteOpen, DescribesTheModel) {
  const Served served({.window = 4096});
  const ModelIdentity identity = served.model->identity();
  EXPECT_EQ(identity.name, "fake");
  EXPECT_EQ(identity.family, "server");
  EXPECT_EQ(identity.device, "server");
  EXPECT_EQ(identity.server, served.server.url() + "/v1");
  EXPECT_EQ(identity.libraries, "completions API");
  EXPECT_EQ(identity.window, 4096);
  EXPECT_TRUE(refuses([&] { served.model->decode({}); }, {"a server does not decode token by token"}));
}

TEST(RemoteOpen, ChoosesTheWindow) {
  const TinyTokenizer tiny;
  const auto window = [](const FakeSettings& settings, const RemoteOptions& options) {
    return Served(settings, options).model->identity().window;
  };
  EXPECT_EQ(window({}, {}), 0);
  EXPECT_EQ(window({}, {.tokenizer = tiny.path}), 96);
  EXPECT_EQ(window({}, {.tokenizer = tiny.path, .max_length = 200}), 200);
  EXPECT_EQ(window({.window = 50}, {.tokenizer = tiny.path}), 50);
  EXPECT_EQ(window({.window = 50}, {.max_length = 40}), 40);
  EXPECT_TRUE(refuses([&] { window({.window = 50}, {.max_length = 51}); }, {"--max-length", "50"}));
}

TEST(RemoteOpen, DigestsTheTokenizer) {
  const TinyTokenizer tiny;
  EXPECT_EQ(Served({}, {.tokenizer = tiny.path}).model->identity().digests.at("tokenizer.json"),
            sha256_of_file(tiny.folder / "tokenizer.json"));
}

TEST(RemoteOpen, NeedsAModelThatTheServerHas) {
  const FakeSettings two = {.models = {"small", "large"}};
  EXPECT_EQ(Served(two, {.model_name = "large"}).model->identity().name, "large");
  EXPECT_EQ(Served({.models = {}}, {.model_name = "any"}).model->identity().name, "any");
  EXPECT_TRUE(refuses([&] { Served(two, {}); }, {"--model-name", "small, large"}));
  EXPECT_TRUE(refuses([&] { Served(two, {.model_name = "huge"}); }, {"does not exist", "small, large"}));
  EXPECT_TRUE(refuses([&] { Served({}, {.model_name = "huge"}); }, {"no model 'huge'", "fake"}));
  EXPECT_TRUE(refuses([&] { Served({.models = {}}, {}); }, {"lists no models", "--model-name"}));
}

TEST(RemoteOpen, FailsIfTheServerCannotBeReached) {
  FakeOpenAi server;
  server.script([](const FakeRequest& /*request*/) { return FakeAnswer{.cut_after = 0}; });
  EXPECT_TRUE(fails(Fault::run, [&] { open_remote_model(server.url(), {}); }, {"connection failed"}));
  // A passing fault is no reason to take the other API.
  for (const FakeRequest& request : server.requests()) EXPECT_EQ(request.path, "/v1/completions");
}

TEST(RemoteOpen, RefusesOptionsOutOfRange) {
  EXPECT_TRUE(refuses([] { Served({}, {.concurrency = 0}); }, {"--concurrency"}));
  EXPECT_TRUE(refuses([] { Served({}, {.timeout_seconds = 0}); }, {"--timeout"}));
}

TEST(RemoteOpen, TakesTheFirstKeyThatIsSet) {
  const FakeOpenAi server({.key = "right"});
  const auto open = [&] { open_remote_model(server.url(), {}); };
  EXPECT_TRUE(refuses(open, {"401", "ASSAY_API_KEY or OPENAI_API_KEY"}));
  const ScopedVariable second("OPENAI_API_KEY", "right\n");
  EXPECT_NO_THROW(open());
  const ScopedVariable first("ASSAY_API_KEY", "wrong");
  EXPECT_TRUE(refuses(open, {"401", "the key in ASSAY_API_KEY"}));
}

TEST(RemoteOpen, NeverRepeatsASecret) {
  Served served;
  const ScopedVariable key("ASSAY_API_KEY", "secret-key");
  const std::string host = served.server.url().substr(std::string_view("http://").size());
  // "bWU6c2VjcmV0QHBhc3M=" is Python's base64 of "me:secret@pass".
  const std::map<std::string, std::string> echoes = {
      {"http://" + host + "?code=secret%2Fcode", "secret-key secret%2Fcode secret/code"},
      {"http://me:secret%40pass@" + host, "secret@pass secret%40pass bWU6c2VjcmV0QHBhc3M="}};
  for (const auto& [url, echo] : echoes) {
    served.model = open_remote_model(url, {.retries = 1});
    served.server.answer_next({.status = 500, .error = echo});
    served.server.answer_next({.error = echo});
    served.server.answer_next({.text = echo});
    std::string error;
    const std::string log = logged([&] { error = served.generate({"a"}).error; });
    EXPECT_TRUE(mentions(error, {"*** *** ***"}));
    EXPECT_TRUE(mentions(log, {"*** *** ***"}));
    EXPECT_TRUE(lacks(log + error + served.model->identity().server, "secret"));
    EXPECT_EQ(served.reply_to({"a"}).text, "*** *** ***");
  }
  EXPECT_EQ(served.server.requests().front().query, "code=secret%2Fcode");
  EXPECT_EQ(served.last().headers["authorization"], "Basic bWU6c2VjcmV0QHBhc3M=");
  try {
    ADD_FAILURE() << Endpoint("http://me:secret/pass@" + host, {}, {}).base();
  } catch (const Error& error) {
    EXPECT_TRUE(lacks(error.what(), "secret"));
  }
}

TEST(RemoteOpen, LeavesAPlaceholderKeyInAnAnswer) {
  Served served;
  const ScopedVariable key("ASSAY_API_KEY", "none");
  served.model = open_remote_model(served.server.url(), {});
  served.always({.text = "none of these"});
  EXPECT_EQ(served.reply_to({"a"}).text, "none of these");
}

}  // namespace
}  // namespace assay::testing
