#include "base/net/http.h"

#include "base/net/hub_settings.h"
#include "base/net/retry.h"
#include "base/net/url.h"
#include "tests/base/net/file_server.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using namespace std::chrono_literals;

TEST(Http, PostsABodyAndReadsTheAnswer) {
  FileServer server;
  server.handle("/echo", [](const Request& in) {
    return CannedResponse{201, {{"X-Method", in.method}}, in.body};
  });
  const HttpResponse response = send({.url = server.url("/echo"), .method = "POST", .body = "hello"});
  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(response.header("x-method"), "POST");
  EXPECT_EQ(response.body, "hello");
}

TEST(Http, ShowsTheTokenToItsOwnOriginAlone) {
  FileServer home;
  FileServer other;
  home.reply_next({307, {{"location", "/moved"}}});
  home.reply_next({302, {{"location", other.url("/file")}}});
  other.serve("/file", "content");
  EXPECT_EQ(send({.url = home.url("/file"), .token = "secret"}).body, "content");
  EXPECT_EQ(home.requests().at(1).header("authorization"), "Bearer secret");
  EXPECT_EQ(other.requests().at(0).header("authorization"), "");
}

TEST(Http, SpeaksOnlyHttp) {
  FileServer server;
  const TempFolder folder;
  const std::string local = "file://" + folder.write("file", "content").string();
  EXPECT_TRUE(refuses([&] { send({.url = local}); }, {"not an http or https URL"}));

  server.reply_next({302, {{"location", local}}});
  const HttpResponse response = send({.url = server.url("/")});
  EXPECT_TRUE(response.hopeless);
  EXPECT_EQ(response.body, "");
}

TEST(Http, GivesUpOnEndlessRedirects) {
  FileServer server;
  server.handle_others([](const Request&) { return CannedResponse{302, {{"location", "/again"}}}; });
  EXPECT_FALSE(send_with_retries({.url = server.url("/")}, {}).ok());
  EXPECT_EQ(server.requests().size(), 11);
}

TEST(Http, RefusesALineBreakInAToken) {
  const FileServer server;
  EXPECT_TRUE(refuses([&] { send({.url = server.url("/"), .token = "a\nb: c"}); }, {"line break"}));
}

TEST(Http, HonoursTheProxyVariables) {
  FileServer origin;
  FileServer proxy;
  origin.serve("/", "direct");
  proxy.handle_others([](const Request&) { return CannedResponse{.body = "proxied"}; });
  for (const char* name : {"http_proxy", "HTTP_PROXY", "ALL_PROXY"}) {
    const ScopedVariable variable(name, proxy.url());
    EXPECT_EQ(send({.url = origin.url("/")}).body, "proxied") << name;
    const ScopedVariable exception("NO_PROXY", "127.0.0.1");
    EXPECT_EQ(send({.url = origin.url("/")}).body, "direct") << name;
  }
}

TEST(Http, WaitsAsLongAsTheServerAsks) {
  FileServer server;
  server.serve("/", "content");
  server.reply_next({429, {{"retry-after", "1"}}});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_TRUE(send_with_retries({.url = server.url("/")}, {.first_delay = 0ms}).ok());
  EXPECT_GE(std::chrono::steady_clock::now() - start, 1s);
}

TEST(Url, PrintsWithoutSecrets) {
  EXPECT_EQ(printable_url("https://user:secret@host/a@b?key=secret"), "https://host/a@b");
  EXPECT_EQ(printable_url("hf://datasets/a/b@v1/c"), "hf://datasets/a/b@v1/c");
}

TEST(HubSettings, ExpandsDatasetUrls) {
  const ScopedVariable endpoint("HF_ENDPOINT", "https://hub.test/");
  const std::string base = "https://hub.test/datasets/a/b/resolve/";
  EXPECT_EQ(expand_hub_url("hf://datasets/a/b/c/d e.csv"), base + "main/c/d%20e.csv");
  EXPECT_EQ(expand_hub_url("hf://datasets/a/b@v1/c"), base + "v1/c");
  EXPECT_EQ(expand_hub_url("hf://datasets/a/b@refs/convert/parquet/c"), base + "refs%2Fconvert%2Fparquet/c");
  EXPECT_EQ(expand_hub_url("hf://datasets/a/b@x%2Fy/c"), base + "x%2Fy/c");
  for (const char* url :
       {"hf://a/b/c", "hf://datasets/a/b", "hf://datasets/a/b@/c", "hf://datasets/a/b/../c"}) {
    EXPECT_TRUE(refuses([&] { expand_hub_url(url); }, {"hf://datasets/OWNER/NAME/PATH"})) << url;
  }
}

TEST(HubSettings, TheMostSpecificCacheVariableWins) {
  const ScopedVariable no_cache("HF_HUB_CACHE", std::nullopt);
  const ScopedVariable no_home("HF_HOME", std::nullopt);
  const ScopedVariable user("HOME", "/user");
  const ScopedVariable xdg("XDG_CACHE_HOME", "/xdg");
  EXPECT_EQ(hub_cache_folder(), "/xdg/huggingface/hub");
  const ScopedVariable home("HF_HOME", "~/hf");
  EXPECT_EQ(hub_cache_folder(), "/user/hf/hub");
  const ScopedVariable cache("HF_HUB_CACHE", "/models");
  EXPECT_EQ(hub_cache_folder(), "/models");
}

}  // namespace
}  // namespace assay::testing
