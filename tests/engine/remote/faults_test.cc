#include <algorithm>
#include <thread>

#include "base/net/retry.h"
#include "tests/engine/remote/served.h"

namespace assay::testing {
namespace {

using namespace std::chrono_literals;

std::vector<GenerateRequest> numbered(size_t count) {
  std::vector<GenerateRequest> requests;
  for (size_t i = 0; i < count; ++i) requests.push_back({std::to_string(i)});
  return requests;
}

void await_requests(const FakeOpenAi& server, size_t count) {
  while (server.requests().size() < count) std::this_thread::sleep_for(1ms);
}

TEST(RemoteFaults, RetriesEachFaultThatMayPass) {
  Served served({}, {.timeout_seconds = 1, .retries = 1});
  const std::vector<FakeAnswer> faults = {{.status = 408},
                                          {.status = 429},
                                          {.status = 500},
                                          {.text = "Short", .finish_reason = ""},
                                          {.text = "Short", .finish_reason = "abort"},
                                          {.text = "Short", .error = "out of memory"},
                                          {.error = "out of memory", .unstreamed = true},
                                          {.body = "event: error\ndata: overloaded\n\n"},
                                          {.body = "<html>Sign in</html>"},
                                          {.body = ""},
                                          {.cut_after = 150, .stall = true}};
  for (const FakeAnswer& fault : faults) {
    served.server.forget_requests();
    served.server.answer_next(fault);
    EXPECT_EQ(served.reply_to({"a"}), Reply{"Hello there."}) << &fault - faults.data();
    EXPECT_EQ(served.server.requests().size(), 2);
    EXPECT_EQ(served.server.requests().front().body, served.last().body);
  }
}

TEST(RemoteFaults, GivesUpOnAReplyWithoutEnd) {
  Served served({}, {.retries = 0});
  served.server.answer_next({.body = "{" + std::string(size_t{257} << 20, ' ')});
  EXPECT_TRUE(mentions(served.generate({"a"}).error, {"256 MiB"}));
}

TEST(RemoteFaults, GivesTheWholeReplyWhereverItIsCut) {
  Served served({}, {.retries = 1});
  for (const bool unstreamed : {false, true}) {
    FakeAnswer answer{.text = "é b", .unstreamed = unstreamed};
    served.always(answer);
    served.generate({"a"});
    const std::string body = fake_body(served.last(), answer);
    // By a broken connection, and by a proxy that ends the body in good order.
    std::map<std::string, FakeAnswer> cuts;
    for (size_t cut = 0; cut < body.size(); ++cut) {
      cuts["broken at " + std::to_string(cut)] = {.body = body, .cut_after = cut};
      cuts["ended at " + std::to_string(cut)] = {.body = body.substr(0, cut)};
    }
    std::vector<GenerateRequest> requests;
    requests.reserve(cuts.size());
    for (const auto& [name, cut] : cuts) requests.push_back({name});
    served.server.script([cuts, answer](const FakeRequest& request) mutable {
      const auto cut = cuts.extract(request.prompt());
      return cut ? cut.mapped() : answer;
    });
    for (const GenerateResult& result : served.generate_all(requests))
      EXPECT_EQ(result.replies, std::vector{Reply{"é b"}}) << requests[result.request].prompt;
  }
}

TEST(RemoteFaults, ScoresInSpiteOfFaults) {
  Served served;
  ASSERT_EQ(served.model->why_it_cannot_score(), "");
  for (const FakeAnswer& fault :
       std::vector<FakeAnswer>{{.status = 429}, {.cut_after = 40}, {.body = "{\"choi"}})
    served.server.answer_next(fault);
  EXPECT_EQ(served.score({"a", {" b"}}).loglikelihoods, std::vector{-2.0});

  served.server.answer_next({.status = 400, .error = "too long"});
  const ScoreResult failed = served.score({"a", {" b", " c"}});
  EXPECT_TRUE(mentions(failed.error, {"too long"}));
  EXPECT_TRUE(failed.loglikelihoods.empty());
}

TEST(RemoteFaults, WaitsAsLongAsTheServerAsks) {
  EXPECT_EQ(retry_delay({}, 3, std::nullopt), 2s);
  Served served;
  served.server.answer_next({.status = 429, .retry_after = 1});
  EXPECT_TRUE(mentions(logged([&] { served.generate({"a"}); }), {"429", "trying again in 1."}));
}

TEST(RemoteFaults, FailsOnlyTheRequestsThatAreAtFault) {
  Served served({}, {.retries = 2});
  served.server.script([](const FakeRequest& request) -> FakeAnswer {
    if (request.prompt() == "0") return {.status = 500};
    if (request.prompt() == "1") return {.finish_reason = "content_filter"};
    if (request.prompt() == "2") return {.status = 403, .error = "flagged"};
    if (request.prompt() == "Hello" || request.prompt() == "39") return {};
    return {.status = 400, .error = "too\nlong\x1b" + std::string(1000, '!')};
  });
  std::vector<GenerateResult> results;
  const std::string log = logged([&] { results = served.generate_all(numbered(40)); });
  EXPECT_LE(std::ranges::count(log, '\n'), 2);
  EXPECT_TRUE(mentions(results[0].error, {"500"}));
  EXPECT_TRUE(mentions(results[1].error, {"content filter"}));
  EXPECT_TRUE(mentions(results[2].error, {"flagged"}));
  EXPECT_TRUE(mentions(results[3].error, {"400", "too long !"}));
  EXPECT_LT(results[3].error.size(), 300);
  EXPECT_TRUE(results[3].replies.empty());
  EXPECT_EQ(results[39].replies.size(), 1);
  const auto tries = [&](const std::string& prompt) {
    return std::ranges::count(served.server.requests(), prompt, &FakeRequest::prompt);
  };
  EXPECT_EQ(tries("0"), 3);
  EXPECT_EQ(tries("3"), 1);
}

TEST(RemoteFaults, GivesUpOnAServerThatIsGone) {
  Served served({}, {.concurrency = 2, .retries = 1});
  served.always({.status = 503});
  EXPECT_TRUE(fails(Fault::run, [&] { served.generate_all(numbered(1000)); }, {"stopped serving", "503"}));
  EXPECT_LT(served.server.requests().size(), 20);
  served.always({});
  EXPECT_EQ(served.generate({"a"}).error, "");
}

TEST(RemoteFaults, SpendsNoItemOnARevokedKey) {
  Served served;
  served.always({.status = 401});
  const GenerateStream stream = served.model->generate(numbered(100));
  EXPECT_TRUE(fails(Fault::run, [&] { stream->take(1min); }, {"refuses access"}));
}

// With a time-out of a day, this ends only if dropping a stream frees the threads.
TEST(RemoteFaults, BoundsTheRequestsInFlightAndCancelsThem) {
  Served served({}, {.concurrency = 3, .timeout_seconds = 86'400});
  served.server.answer_next({.status = 429, .retry_after = 300});
  served.always({.stall = true});
  GenerateStream first = served.model->generate(numbered(2));
  GenerateStream second = served.model->generate(numbered(50));
  await_requests(served.server, 3);
  EXPECT_TRUE(second->take(50ms).empty());
  EXPECT_EQ(served.server.requests().size(), 3);

  second.reset();
  first.reset();
  served.always({});
  EXPECT_EQ(served.generate({"a", 9, {}, 3}).replies.size(), 3);
  EXPECT_EQ(served.server.requests().size(), 6);
}

TEST(RemoteFaults, CancelsAllWhenTheModelIsDestroyed) {
  Served served({}, {.concurrency = 1, .timeout_seconds = 86'400});
  served.always({.stall = true});
  const GenerateStream running = served.model->generate(numbered(1));
  const GenerateStream waiting = served.model->generate(numbered(1));
  await_requests(served.server, 1);
  served.model.reset();
  EXPECT_TRUE(fails(Fault::run, [&] { running->take(); }, {"closed"}));
  EXPECT_TRUE(fails(Fault::run, [&] { waiting->take(); }, {"closed"}));
}

}  // namespace
}  // namespace assay::testing
