#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/python_random.h"
#include "base/thread_pool.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using Indices = std::vector<size_t>;

TEST(Digest, GivesTheStandardsExample) {
  const std::string expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  EXPECT_EQ(sha256("abc"), expected);
  EXPECT_EQ(sha256_of_file(TempFolder().write("f", "abc")), expected);
}

TEST(Files, NameWhatCannotBeRead) {
  const TempFolder folder;
  EXPECT_TRUE(refuses([&] { read_file(folder / "absent"); }, {"absent"}));
  EXPECT_TRUE(refuses([&] { read_file(folder.path()); }, {folder.path()}));
}

TEST(Files, AreReplacedWithNothingLeftBeside) {
  const TempFolder folder;
  write_file_atomically(folder.write("f", "old"), "new");
  EXPECT_EQ(read_file(folder / "f"), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

// The values are CPython 3.11's. It draws from a small population in one way and from a large one in another.
TEST(PythonRandom, DrawsWhatPythonDraws) {
  PythonRandom random(1234);
  EXPECT_EQ(random.sample(160, 6), (Indices{112, 29, 1, 23, 149, 8}));
  EXPECT_EQ(random.sample(160, 6), (Indices{21, 25, 90, 60, 4, 7}));
  EXPECT_EQ(random.sample(5, 5), (Indices{0, 2, 3, 1, 4}));
  EXPECT_EQ(random.sample(40398, 3), (Indices{9735, 5982, 11999}));
  EXPECT_EQ(random.uniform(), 0.7134101175845635);
  EXPECT_EQ(PythonRandom(0).sample(30, 21),
            (Indices{27, 12, 24, 13, 1, 8, 16, 15, 28, 9, 22, 11, 6, 23, 4, 19, 2, 21, 25, 20, 14}));
}

TEST(ThreadPool, RunsEachTaskOnceAndNoWorkerTwiceAtOnce) {
  ThreadPool pool(4);
  std::vector<std::atomic<int>> busy(pool.size());
  for (size_t count = 0; count < 300; ++count) {
    std::vector<int> runs(count);
    pool.for_each(count, [&](size_t index, size_t worker) {
      EXPECT_EQ(busy.at(worker)++, 0);
      ++runs[index];
      --busy[worker];
    });
    ASSERT_EQ(std::ranges::count(runs, 1), count);
  }
}

TEST(ThreadPool, FinishesTheShareOfAThreadThatIsHeldUp) {
  std::atomic<size_t> done = 0;
  ThreadPool(2).for_each(100, [&](size_t index, size_t /*worker*/) {
    while (index == 0 && done < 99) std::this_thread::yield();
    ++done;
  });
  EXPECT_EQ(done, 100);
}

TEST(ThreadPool, ThrowsTheFirstTasksError) {
  ThreadPool pool(4);
  const auto task = [](size_t index, size_t /*worker*/) {
    if (index >= 7) throw bad_input({"task", static_cast<int>(index)}, "failed", "Try again.");
  };
  for (int round = 0; round < 20; ++round)
    EXPECT_TRUE(refuses([&] { pool.for_each(60, task); }, {"task:7:"}));
}

}  // namespace
}  // namespace assay::testing
