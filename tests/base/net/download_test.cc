#include "base/net/download.h"

#include <thread>

#include "base/digest.h"
#include "base/files.h"
#include "tests/base/net/fake_hub.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

const std::string kContent = "0123456789abcdefghij";

class Downloading : public ::testing::Test {
 protected:
  Downloading() { server.serve("/file", kContent); }

  void cut_next(size_t bytes, bool stall = false) {
    server.handle_next([=](const Request& request) {
      CannedResponse reply = file_reply(request, kContent);
      reply.cut_after = bytes;
      reply.stall = stall;
      return reply;
    });
  }

  void interrupt_after(size_t bytes) {
    cut_next(bytes);
    Download once = wanted;
    once.retry.attempts = 1;
    EXPECT_TRUE(fails(Fault::run, [&] { download(once); }, {"connection failed"}));
    EXPECT_FALSE(fs::exists(wanted.destination));
  }

  std::string downloaded() {
    download(wanted);
    return read_file(wanted.destination);
  }

  std::string last_range() const { return server.requests().back().header("range"); }

  FileServer server;
  TempFolder folder;
  Download wanted{.url = server.url("/file"),
                  .destination = folder / "a/file",
                  .retry = {.attempts = 3, .first_delay = 0ms}};
};

TEST_F(Downloading, LeavesOnlyTheFile) {
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "a"), {}), 1);
}

TEST_F(Downloading, SaysHowToMoveACacheThatCannotBeWritten) {
  folder.write("a", "a file, where a folder should be");
  EXPECT_TRUE(refuses([&] { download(wanted); }, {"cannot write", "HF_HOME"}));
}

TEST_F(Downloading, TakesAnEmptyFile) {
  server.serve("/file", "");
  EXPECT_EQ(downloaded(), "");
}

TEST_F(Downloading, ReplacesAWrongFileAndKeepsARightOne) {
  wanted.sha256 = sha256(kContent);
  folder.write("a/file", "stale");
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Downloading, RetriesUpToTheLimit) {
  for (const int status : {500, 429, 503, 502}) server.reply_next({.status = status, .body = "sorry"});
  EXPECT_TRUE(fails(Fault::run, [&] { download(wanted); }, {"HTTP 503"}));
  EXPECT_EQ(downloaded(), kContent);
}

TEST_F(Downloading, DoesNotRetryARefusal) {
  for (const int status : {401, 403, 404}) {
    server.reply_next({.status = status});
    EXPECT_TRUE(refuses([&] { download(wanted); }, {wanted.url, std::to_string(status)}));
  }
  EXPECT_EQ(server.requests().size(), 3);
}

TEST_F(Downloading, GoesOnForAsLongAsItGetsFurther) {
  for (int i = 0; i < 6; ++i) cut_next(2);
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(last_range(), "bytes=12-");
}

TEST_F(Downloading, LeavesAStalledTransfer) {
  wanted.patience = 300ms;
  cut_next(5, true);
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(last_range(), "bytes=5-");
}

TEST_F(Downloading, ResumesInALaterCall) {
  interrupt_after(7);
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(last_range(), "bytes=7-");
}

TEST_F(Downloading, CopesWithAServerThatIgnoresRanges) {
  interrupt_after(7);
  server.reply_next({.body = kContent});
  EXPECT_EQ(downloaded(), kContent);
}

TEST_F(Downloading, NeverSplicesTwoVersions) {
  interrupt_after(7);
  server.serve("/file", "ABCDEFGHIJKLMNOPQRST");
  EXPECT_EQ(downloaded(), "ABCDEFGHIJKLMNOPQRST");
}

TEST_F(Downloading, StartsOverIfTheFileHasShrunk) {
  interrupt_after(7);
  server.serve("/file", "tiny");
  EXPECT_EQ(downloaded(), "tiny");
}

TEST_F(Downloading, DropsBytesThatNothingVouchesFor) {
  folder.write("a/file.incomplete", "junk");
  EXPECT_EQ(downloaded(), kContent);
}

TEST_F(Downloading, StartsOverIfTheOldBytesWereWrong) {
  wanted.sha256 = sha256(kContent);
  folder.write("a/file.incomplete", "junk");
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(server.requests().front().header("range"), "bytes=4-");
}

TEST_F(Downloading, AcceptsAPartThatIsWhole) {
  wanted.sha256 = sha256(kContent);
  folder.write("a/file.incomplete", kContent);
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Downloading, DiscardsWhatFailsTheChecks) {
  wanted.sha256 = sha256("other");
  EXPECT_TRUE(fails(Fault::run, [&] { download(wanted); }, {"discarded", wanted.sha256, sha256(kContent)}));
  wanted.size = 21;
  EXPECT_TRUE(fails(Fault::run, [&] { download(wanted); }, {"20 bytes, not 21"}));
  EXPECT_FALSE(fs::exists(wanted.destination));
  EXPECT_FALSE(fs::exists(folder / "a/file.incomplete"));
}

TEST_F(Downloading, RivalsFetchOnce) {
  server.handle_next([](const Request& request) {
    std::this_thread::sleep_for(100ms);
    return file_reply(request, kContent);
  });
  const std::jthread rival([&] { EXPECT_EQ(downloaded(), kContent); });
  EXPECT_EQ(downloaded(), kContent);
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Downloading, FetchesNothingOffline) {
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  EXPECT_TRUE(refuses([&] { download(wanted); }, {"HF_HUB_OFFLINE"}));
  EXPECT_TRUE(server.requests().empty());
}

TEST_F(Downloading, TakesADatasetFromTheHubWithTheStoredToken) {
  FakeHub hub;
  hub.publish("datasets/owner/name", {{"data/test.csv", kContent}}, "v1");
  hub.gate("datasets/owner/name", "secret");
  wanted.url = "hf://datasets/owner/name@v1/data/test.csv";
  EXPECT_TRUE(refuses([&] { download(wanted); }, {"HF_TOKEN"}));
  write_file_atomically(hub.home() / "token", "secret\n");
  EXPECT_EQ(downloaded(), kContent);
}

TEST_F(Downloading, KeepsTheHubsTokenFromOtherUrls) {
  const ScopedVariable token("HF_TOKEN", "secret");
  download(wanted);
  EXPECT_EQ(server.requests().at(0).header("authorization"), "");
}

}  // namespace
}  // namespace assay::testing
