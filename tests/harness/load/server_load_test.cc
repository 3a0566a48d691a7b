#include <gmock/gmock.h>
#include <sys/resource.h>

#include "base/text.h"
#include "metrics/percentile.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/engine/remote/paced_server.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class ServerLoad : public ProgramTest {
 protected:
  Field bench(const std::string& url, const std::string& flags) {
    said = done("bench --out b --warmup 0 --model " + url + " " + flags);
    return read_json_file(folder / "b/bench.json").at("points").items().at(0);
  }

  // Without the probes.
  static std::vector<FakeRequest> load_on(const FakeOpenAi& server) {
    std::vector<FakeRequest> requests = server.requests();
    std::erase_if(requests, [](const FakeRequest& request) { return request.prompt() == "Hello"; });
    return requests;
  }

  Outcome said;
};

TEST_F(ServerLoad, AgreesWithTheServersOwnClockAndIgnoresAnEmptyFirstChunk) {
  const PacedServer server({.first_token = 1000ms, .each_token = 100ms});
  const Field point = bench(server.url(), "--api chat --output-tokens 11 --requests 9 --concurrency 9");
  std::vector<double> to_first;
  std::vector<double> per_token;
  for (const auto& [ttft, tpot] : server.replies()) {
    to_first.push_back(ttft);
    per_token.push_back(tpot);
  }
  EXPECT_GE(point.at("ttft_p50_ms").number(), 1000);
  EXPECT_NEAR(point.at("ttft_p50_ms").number() / percentile(to_first, 50), 1, 0.05);
  EXPECT_NEAR(point.at("tpot_p50_ms").number() / percentile(per_token, 50), 1, 0.05);
  EXPECT_EQ(point.at("timings").items().at(0).at("gaps_ms").items().size(), 10);
}

// With one stream only one request meets the stall, but all that fell due during it have waited.
TEST_F(ServerLoad, ShowsAStallInP99EvenWhereRequestsCannotBeSentOnTime) {
  const PacedServer server({.stalls_at = 10, .stall = 2s});
  const Field point =
      bench(server.url(), "--output-tokens 2 --requests 200 --rate 100 --arrivals constant --concurrency 1");
  EXPECT_GE(point.at("ttft_p99_ms").number(), 1950);
  EXPECT_GE(point.at("ttft_p50_ms").number(), 1000);
  EXPECT_GE(point.at("send_lag_p99_ms").number(), 1900);
  EXPECT_GE(point.at("queue_depth_max").number(), 190);
  EXPECT_EQ(server.most_at_once(), 1);
}

TEST_F(ServerLoad, Drives500StreamsUnderTheUsualLimitOnOpenFiles) {
  rlimit before{};
  ::getrlimit(RLIMIT_NOFILE, &before);
  if (before.rlim_max < 4096) GTEST_SKIP() << "the hard limit on open files is too low";
  const rlimit usual{1024, before.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &usual);
  // At a rate too, no request waits for another's reply.
  for (const std::string pace : {"--concurrency 500", "--rate 5000"}) {
    const PacedServer server({.threads = 500, .gathers = 500});
    const Field point = bench(server.url(), "--prompt-tokens 8 --output-tokens 2 --requests 500 " + pace);
    EXPECT_EQ(server.most_at_once(), 500);
    EXPECT_EQ(point.at("streams_max").integer(), 500);
    EXPECT_EQ(point.at("errors").integer(), 0);
  }
  ::setrlimit(RLIMIT_NOFILE, &before);
}

TEST_F(ServerLoad, CountsAFailureAndNeitherTimesNorRepeatsIt) {
  FakeOpenAi server;
  server.script([seen = 0](const FakeRequest& request) mutable {
    if (request.prompt() == "Hello") return FakeAnswer();
    ++seen;
    return seen == 2 ? FakeAnswer{.status = 503, .error = "busy"}
                     : FakeAnswer{.error = seen == 3 ? "oom" : ""};
  });
  const Field point = bench(server.url(), "--output-tokens 2 --requests 5 --slo-e2e-ms 600000");
  EXPECT_EQ(load_on(server).size(), 5);
  EXPECT_EQ(point.at("error_rate").number(), 0.4);
  EXPECT_EQ(point.at("slo_attainment").number(), 0.6);
  EXPECT_FALSE(point.at("timings").items().at(2).find("first_token_s"));
  EXPECT_THAT(said.err, HasSubstr("2 of 5 requests failed; the first: the server answered HTTP 503"));

  server.script([](const FakeRequest& request) {
    return FakeAnswer{.status = request.prompt() == "Hello" ? 200 : 500};
  });
  EXPECT_EQ(assay("bench --out b --model " + server.url()).exit_code, 4);
}

TEST_F(ServerLoad, AsksForWholeRepliesAndTakesCountsFromTheUsage) {
  FakeOpenAi server;
  server.script([](const FakeRequest& /*request*/) {
    return FakeAnswer{.body = R"(data: {"choices": [{"text": "three at once"}]}

data: {"choices": [{"text": " and more", "finish_reason": "length"}]}

data: {"usage": {"prompt_tokens": 11, "completion_tokens": 5}})"};
  });
  const Field point = bench(server.url(), "--prompt-tokens 9 --output-tokens 5 --requests 1");
  EXPECT_EQ(load_on(server).at(0)["ignore_eos"], true);
  EXPECT_EQ(split(load_on(server).at(0).prompt(), ' ').size(), 9);
  EXPECT_EQ(point.at("prompt_tokens_mean").number(), 11);
  EXPECT_EQ(point.at("output_tokens_mean").number(), 5);
  EXPECT_FALSE(point.find("peak_memory_bytes"));
}

TEST_F(ServerLoad, MakesDoWithAChatServerThatKnowsOnlyOpenAisRequiredFields) {
  FakeOpenAi server({.completions = false});
  server.script([](const FakeRequest& request) {
    if (!request["stream_options"].is_null()) return FakeAnswer{.status = 400, .error = "no stream_options"};
    return FakeAnswer{.status = request["ignore_eos"].is_null() ? 200 : 400};
  });
  const Field point = bench(server.url(), "--prompt-tokens 9 --output-tokens 50 --requests 2");
  EXPECT_EQ(point.at("prompt_tokens_mean").number(), 9);
  EXPECT_EQ(point.at("output_tokens_mean").number(), 2);
  EXPECT_THAT(said.err, HasSubstr("ended replies after 2.0 tokens on average, not 50"));
}

TEST_F(ServerLoad, SharesAPrefixOnlyAsFarAsAsked) {
  FakeOpenAi server;
  bench(server.url(), "--prompt-tokens 20 --shared-prefix 7 --requests 2");
  const std::vector<std::string> one = split(load_on(server).at(0).prompt(), ' ');
  const std::vector<std::string> other = split(load_on(server).at(1).prompt(), ' ');
  EXPECT_EQ(std::ranges::mismatch(one, other).in1 - one.begin(), 7);
}

TEST_F(ServerLoad, TakesAFilesPromptsInTurn) {
  folder.write("chats.jsonl", R"({"messages": [{"role": "user", "content": "Why is it so?"}, )"
                              R"({"role": "assistant", "content": "Because."}]})"
                              "\n"
                              R"({"messages": [{"role": "user", "content": "And how?"}]})");
  FakeOpenAi server;
  bench(server.url(), "--prompts chats.jsonl --requests 3");
  const std::vector<FakeRequest> tagged = load_on(server);
  EXPECT_THAT(tagged.at(1).prompt(), EndsWith("\nAnd how?"));
  EXPECT_THAT(tagged.at(2).prompt(), EndsWith("\nWhy is it so?"));
  EXPECT_NE(tagged.at(0).prompt(), tagged.at(2).prompt());

  server.forget_requests();
  bench(server.url(), "--prompts chats.jsonl --requests 1 --verbatim --prompt-tokens 3");
  EXPECT_EQ(load_on(server).at(0).prompt(), "Why is it");
}

TEST_F(ServerLoad, MetersTheGpusThatItIsToldOf) {
  const ScopedVariable path("LD_LIBRARY_PATH", std::filesystem::path(STAND_IN_NVML).parent_path().string());
  const FakeOpenAi server;
  const Field point = bench(server.url(), "--meter-gpus 0,1");
  EXPECT_EQ(point.at("gpu_peak_memory_bytes").number(), 12e9);
  EXPECT_GE(point.at("gpu_power_watts").number(), 399);
  EXPECT_TRUE(refused("bench --meter-gpus 2 --model " + server.url(), {"--meter-gpus", "no GPU 2"}));
}

}  // namespace
}  // namespace assay::testing
