#include "harness/cluster/placement.h"

#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using Gpus = std::vector<int>;

// Machines with 16 cores and that many GPUs, all open to each of their processes.
std::vector<Berth> job(int hosts, int processes_on_each, int gpus) {
  std::vector<Berth> all;
  for (int process = 0; process < hosts * processes_on_each; ++process) {
    Berth& berth = all.emplace_back(Berth{std::to_string(process / processes_on_each), "0-15", 16});
    for (int gpu = 0; gpu < gpus; ++gpu) {
      berth.gpus.push_back(gpu);
      berth.gpu_addresses.push_back("bus " + std::to_string(gpu));
    }
  }
  return all;
}

TEST(Placement, DividesOnlyTheCoresThatProcessesHaveInCommon) {
  EXPECT_EQ(place(job(2, 4, 0), 5, 1).threads, 4);
  EXPECT_EQ(place(job(1, 20, 0), 0, 1).threads, 1);
  EXPECT_EQ(place(std::vector<Berth>{{"a", "0-7", 8}, {"a", "8-15", 8}}, 1, 2).threads, 8);
}

TEST(Placement, KeepsRanksInAProcessThatHasEnoughGpus) {
  const Placement placement = place(job(2, 2, 8), 3, 2);
  EXPECT_EQ(placement.gpus, (Gpus{4, 5, 6, 7}));
  EXPECT_EQ(placement.team_size, 1);
  EXPECT_EQ(place(job(2, 1, 3), 1, 2).gpus, (Gpus{0, 1}));
}

TEST(Placement, ElseMakesTeamsWithAGpuEach) {
  const Placement placement = place(job(2, 8, 8), 11, 16);
  EXPECT_EQ(placement.gpus, Gpus{3});
  EXPECT_EQ(placement.team_size, 16);
  EXPECT_FALSE(placement.shares_a_gpu);
  EXPECT_TRUE(place(job(1, 2, 1), 1, 2).shares_a_gpu);

  // As Slurm binds them: each sees one GPU, and calls it 0.
  const std::vector<Berth> bound = {{"a", "0", 1, {0}, {"bus 4"}}, {"a", "1", 1, {0}, {"bus 5"}}};
  EXPECT_EQ(place(bound, 1, 2).gpus, Gpus{0});
  EXPECT_FALSE(place(bound, 1, 2).shares_a_gpu);
}

TEST(Placement, RefusesWhatCannotWork) {
  EXPECT_TRUE(refuses([] { place(job(3, 1, 1), 0, 2); }, {"--tp", "multiple of 2"}));
  EXPECT_TRUE(refuses([] { place(job(2, 2, 1), 0, 4); }, {"cannot share a GPU"}));
  std::vector<Berth> mixed = job(1, 1, 1);
  mixed.push_back({"bare", "0", 1});
  EXPECT_TRUE(refuses([&] { place(mixed, 0, 1); }, {"process 1, on bare, has no GPU"}));
}

}  // namespace
}  // namespace assay::testing
