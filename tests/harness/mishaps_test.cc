// Whatever befalls a run, nothing that it finished is lost or counted twice.
#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "base/files.h"
#include "base/text.h"
#include "tests/base/net/fake_hub.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using Clock = std::chrono::steady_clock;

class Mishaps : public ProgramTest {
 protected:
  Mishaps() {
    write_quiz("quiz.csv", 120);
    const Clock::time_point start = Clock::now();
    done(run + "whole");
    duration = Clock::now() - start;
  }

  // The journal's whole lines.
  std::multiset<std::string> saved(const std::string& name) const {
    if (!exists(folder / name / "items.jsonl")) return {};
    const std::vector<std::string> lines = split(journal(name), '\n');
    return {lines.begin(), lines.end() - 1};
  }

  void expect_to_end_as_if_undisturbed(const std::string& name) const {
    const bool is_finished = exists(folder / name / "run.json");
    const size_t kept = saved(name).size();
    done(run + name);
    if (!is_finished) {
      EXPECT_EQ(summary(name).at("work").at("items_resumed").integer(), kept);
    }
    EXPECT_EQ(journal(name), journal("whole"));
    EXPECT_EQ(summary(name).at("suites").value(), summary("whole").at("suites").value());
  }

  const std::string run = "run --model tiny --suite quiz.csv --batch-tokens 16 --threads 1 --out ";
  Clock::duration duration;
};

TEST_F(Mishaps, FiftyKillsAtRandomMoments) {
  std::mt19937 random(7);
  const std::multiset<std::string> all = saved("whole");
  for (int kills = 0, round = 0; kills < 50; ++round) {
    const std::string name = "r" + std::to_string(round);
    while (kills < 50 && !exists(folder / name / "run.json")) {
      const std::multiset<std::string> before = saved(name);
      Program doomed(folder.path(), run + name);
      std::this_thread::sleep_for(duration * (random() % 600) / 1000);
      const Outcome outcome = doomed.kill();
      ASSERT_LE(outcome.exit_code, 0) << outcome.err;
      kills += outcome.exit_code < 0 ? 1 : 0;
      ASSERT_TRUE(std::ranges::includes(saved(name), before));
      ASSERT_TRUE(std::ranges::includes(all, saved(name)));
    }
    expect_to_end_as_if_undisturbed(name);
  }
}

TEST_F(Mishaps, NoRoomForTheJournalOrForTheReport) {
  const size_t bytes = journal("whole").size();
  for (const size_t room : {bytes / 2, bytes + 1}) {
    const std::string name = std::to_string(room);
    const Outcome outcome = Program(folder.path(), run + name, "", "prlimit --fsize=" + name).wait();
    EXPECT_EQ(outcome.exit_code, 4);
    EXPECT_TRUE(mentions(outcome.err, {room < bytes ? "items.jsonl" : "report.html", "Free some space"}));
    EXPECT_GT(saved(name).size(), 50);
    expect_to_end_as_if_undisturbed(name);
  }
}

// After a power cut, a file may end in zeros where its last blocks were never written.
TEST_F(Mishaps, ATornLastLine) {
  const std::string half = journal("whole").substr(0, journal("whole").find('\n', 9000));
  for (const std::string& torn :
       {half, half.substr(0, half.size() - 40), half + "\n" + std::string(99, '\0')}) {
    const std::string name = std::to_string(torn.size());
    folder.write(name + "/manifest.json", read_file(folder / "whole/manifest.json"));
    folder.write(name + "/items.jsonl", torn);
    expect_to_end_as_if_undisturbed(name);
  }
}

TEST_F(Mishaps, NoRoomToFinishAfterAFailedItemIsMended) {
  FakeOpenAi server;
  server.script(
      [](const FakeRequest& request) { return FakeAnswer{.status = request.prompt() == "b" ? 400 : 200}; });
  folder.write("asks.csv", "prompt\na\nb\n");
  const std::string ask = "run --suite asks.csv --out r --model " + server.url();
  EXPECT_EQ(assay(ask).exit_code, 4);
  server.script([](const FakeRequest& /*request*/) { return FakeAnswer{}; });
  EXPECT_EQ(Program(folder.path(), ask, "", "prlimit --fsize=9000").wait().exit_code, 4);
  folder.write("r/items.jsonl.123.tmp", "left by a kill");
  done(ask);
  EXPECT_EQ(summary("r").at("suites").at("asks").at("errors").integer(), 0);
  EXPECT_EQ(saved("r").size(), 2);
  EXPECT_FALSE(exists(folder / "r/items.jsonl.123.tmp"));
}

TEST_F(Mishaps, TwoRunsOnOneFolder) {
  for (const char* name : {"a", "b", "c"}) {
    Program first(folder.path(), run + name);
    Program second(folder.path(), run + name);
    for (const Outcome& outcome : {first.wait(), second.wait()}) {
      if (outcome.exit_code == 0) continue;
      EXPECT_EQ(outcome.exit_code, 2);
      EXPECT_TRUE(mentions(outcome.err, {"another run is writing"}));
    }
    EXPECT_EQ(journal(name), journal("whole"));
  }
}

TEST_F(Mishaps, ADownloadThatBreaksOff) {
  FakeHub hub;
  const std::string weights = TinyModel().files().at("model.safetensors");
  hub.publish("lab/tiny", TinyModel().files());
  hub.cdn().handle_next([&](const Request& request) {
    CannedResponse half = file_reply(request, weights);
    half.cut_after = weights.size() / 2;
    return half;
  });
  done("run --model lab/tiny --suite quiz.csv --out r");
  EXPECT_EQ(journal("r"), journal("whole"));
  EXPECT_EQ(hub.cdn().requests().back().header("range"), "bytes=" + std::to_string(weights.size() / 2) + "-");
}

}  // namespace
}  // namespace assay::testing
