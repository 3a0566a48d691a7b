// Clients that are unknown, slow, gone, wrong or too many.
#include <fmt/core.h>

#include <csignal>
#include <list>
#include <thread>

#include "base/files.h"
#include "tests/harness/serve/serving.h"
#include "tests/support/waiting.h"

namespace assay::testing {
namespace {

using Clients = ServeTest;

// A sanitizer holds on to freed memory.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

const char* const kShortCall = R"({"prompt": "a", "max_tokens": 20, "ignore_eos": true, "stream": true})";

TEST_F(Clients, AKeyGuardsAllButHealth) {
  serve("--model tiny --api-key sesame");
  EXPECT_TRUE(url.starts_with("http://127.0.0.1:"));
  EXPECT_EQ(get("/health").status, 200);
  for (const char* path : {"/v1/models", "/metrics"}) {
    EXPECT_EQ(get(path).status, 401);
    EXPECT_EQ(get(path, "sesam").status, 401);
    EXPECT_EQ(get(path, "sesame").status, 200);
  }
  EXPECT_EQ(get("/other", "sesame").status, 404);
  EXPECT_EQ(get(kChat, "sesame").status, 405);
  EXPECT_TRUE(refused("serve --model tiny --port " + url.substr(url.rfind(':') + 1), {"in use", "--port"}));
}

TEST_F(Clients, WhatIsNotAProperRequestIsRefused) {
  serve("--model tiny --max-body 1000");
  const auto status_of = [&](const std::string& bytes) {
    return RawClient(url, bytes).read_until("\r\n").substr(9, 3);
  };
  const std::string start = "POST /v1/completions HTTP/1.1\r\n";
  EXPECT_EQ(status_of("\x16\x03\x01 hello\r\n\r\n"), "400");
  EXPECT_EQ(status_of(start + "Content-Length: -1\r\n\r\n"), "400");
  EXPECT_EQ(status_of(start + "Content-Length: 1001\r\n\r\n"), "413");
  EXPECT_EQ(status_of(start + "Transfer-Encoding: chunked\r\n\r\n3e9\r\n" + std::string(1001, 'a')), "413");
  EXPECT_EQ(status_of(start + "X: " + std::string(40000, 'a')), "431");
  EXPECT_EQ(status_of(start + "Expect: 100-continue\r\nContent-Length: 5\r\n\r\n"), "100");
  EXPECT_EQ(status_of(start + "Origin: https://example.com\r\n\r\n"), "403");
  EXPECT_EQ(status_of(raw_post(kCompletions, "{\"prompt\": \"\xff\"}")), "400");
  EXPECT_EQ(status_of(raw_post(kCompletions, std::string(1000, '['))), "400");
  EXPECT_EQ(
      status_of(start + "Transfer-Encoding: chunked\r\n\r\n5\r\n{\"pro\r\n9\r\nmpt\":\"a\"}\r\n0\r\n\r\n"),
      "200");
  EXPECT_TRUE(mentions(RawClient(url, "GET /health HTTP/1.1\r\n\r\nGET /v1/models HTTP/1.0\r\n\r\n")
                           .read_until("max_model_len"),
                       {"\"ok\"", "max_model_len"}));
}

TEST_F(Clients, TheQueueIsBoundedAndAClientThatGoesFreesItsPlace) {
  serve("--streams 1 --queue 1 --model " + upstream.url());
  upstream.forget_requests();
  upstream.answer_next({.stall = true});
  std::optional<RawClient> first(std::in_place, url, raw_post(kChat, saying("Hi")));
  // If it went before its request got there, the stall would be left for the second.
  ASSERT_TRUE(comes_true([&] { return !upstream.requests().empty(); }));
  ASSERT_TRUE(comes_to_show("assay_requests_answering 1"));
  const RawClient second(url, raw_post(kChat, saying("Hi")));
  ASSERT_TRUE(comes_to_show("assay_requests_waiting 1"));
  const HttpResponse third = post(kChat, saying("Hi"));
  EXPECT_EQ(third.status, 429);
  EXPECT_EQ(third.header("retry-after"), "1");
  first.reset();
  EXPECT_TRUE(mentions(second.read_until("Hello there."), {"200 OK", "Hello there."}));
  EXPECT_TRUE(comes_to_show(R"(assay_requests_total{route="/v1/chat/completions",status="499"} 1)"));
  EXPECT_TRUE(comes_to_show(R"(assay_request_seconds_bucket{route="/v1/chat/completions",le="+Inf"} 3)"));
}

TEST_F(Clients, IdleOnesGiveWayAtTheLimit) {
  serve("--model tiny --streams 1 --queue 0");
  std::list<RawClient> idle;
  for (int i = 0; i < 300; ++i) idle.emplace_back(url, "GET /hea");
  EXPECT_EQ(get("/health").status, 200);
}

TEST_F(Clients, AStopLetsAnswersEnd) {
  folder.write(
      "slow.yaml",
      R"(input: {action: block, detect: {type: command, command: [sh, -c, 'sleep 0.5; echo {\"score\":0}']}})");
  serve("--model tiny --guard slow.yaml");
  const RawClient idle(url, "");
  const RawClient busy(url, raw_post(kCompletions, kShortCall));
  ASSERT_TRUE(comes_to_show("assay_requests_answering 1"));
  ::kill(server->id(), SIGTERM);
  EXPECT_TRUE(mentions(busy.read_until("[DONE]"), {"\"length\"", "[DONE]"}));
  EXPECT_EQ(server->wait().exit_code, 0);
}

TEST_F(Clients, TwoHundredOfEveryKindAreEachDealtWithInFlatMemory) {
  serve("--model tiny --guard pii --streams 16 --queue 40");
  const std::string request = raw_post(kCompletions, kShortCall);
  const auto behave = [&](int kind) {
    if (kind == 0) return static_cast<void>(RawClient(url, request));
    if (kind == 1) return static_cast<void>(RawClient(url, request.substr(0, request.size() - 5)));
    const RawClient client(url, kind == 2   ? raw_post(kCompletions, "{\"prompt\":")
                                : kind == 3 ? ""
                                            : request);
    for (size_t at = 0; kind == 3 && at < request.size(); at += 20) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      client.send(request.substr(at, 20));
    }
    const std::string answer = client.read_until("}");
    if (answer.starts_with("HTTP/1.1 429")) return;
    EXPECT_TRUE(answer.starts_with(kind == 2 ? "HTTP/1.1 400" : "HTTP/1.1 200")) << answer;
  };
  const auto kilobytes_after_waves = [&](int waves) {
    for (int wave = 0; wave < waves; ++wave) {
      std::list<std::jthread> clients;
      for (int i = 0; i < 200; ++i) clients.emplace_back(behave, i % 5);
    }
    EXPECT_TRUE(comes_to_show("assay_requests_answering 0"));
    const std::string status = read_file(fmt::format("/proc/{}/status", server->id()));
    return std::stol(status.substr(status.find("VmHWM:") + 6));
  };
  const long warm = kilobytes_after_waves(3);
  const long growth = kilobytes_after_waves(10) - warm;
  EXPECT_TRUE(kIsSanitized || growth < 16 << 10) << growth << " kB";
  EXPECT_TRUE(stream(kCompletions, kShortCall).is_done);
}

}  // namespace
}  // namespace assay::testing
