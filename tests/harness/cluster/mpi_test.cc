#include <csignal>

#include "tests/harness/cluster/mpirun.h"

namespace assay::testing {
namespace {

size_t count_of(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

class UnderMpi : public ProgramTest {
 protected:
  void SetUp() override { SKIP_WITHOUT_OPEN_MPI(); }

  Outcome launch(int processes, const std::string& arguments) const {
    return Program(folder.path(), arguments, "", mpirun(processes)).wait();
  }

  Outcome launch_two(const std::string& first, const std::string& second) const {
    return launch(1, first + " : -x ASAN_OPTIONS=detect_leaks=0 -n 1 " + beside_program("assay").string() +
                         " " + second);
  }

  // The second process has further arguments.
  Outcome launch_unlike(const std::string& arguments, const std::string& more) const {
    return launch_two(arguments, arguments + " " + more);
  }

  // Signals the last process of a slow job, once the job has saved something.
  Outcome disturb(int signal, const std::string& flags) const {
    write_quiz("quiz.csv", 1500);
    Program job(folder.path(), run_quiz + "r --batch-tokens 1 --threads 1" + flags, "", mpirun(2));
    EXPECT_TRUE(comes_to_score("r"));
    ::kill(children_of(job.id()).at(1), signal);
    return job.wait();
  }

  const std::string run_quiz = "run --model tiny --suite quiz.csv --out ";
};

TEST_F(UnderMpi, ProcessesShareTheWorkAndGiveTheBitsOfOne) {
  folder.write("asks.yaml",
               "type: generation\nprompt: '{{ q }}'\nmax_tokens: 8\nmetrics: [refusal]\n"
               "data: {rows: [{q: one}, {q: two}, {q: three}, {q: four}]}\n");
  const std::string run = "run --model tiny --suite starter,asks.yaml --temperature 1 --out ";
  const Outcome alone = done(run + "one");
  const Outcome together = launch(3, run + "three");
  ASSERT_EQ(together.exit_code, 0) << together.err;
  EXPECT_EQ(together.out, alone.out);
  EXPECT_EQ(count_of(together.err, "The results are in"), 1);
  EXPECT_EQ(journal("three"), journal("one"));
  EXPECT_EQ(summary("three").at("suites").value(), summary("one").at("suites").value());

  const Field work = summary("three").at("work");
  EXPECT_EQ(work.at("processes").integer(), 3);
  EXPECT_EQ(work.at("tokens_requested").integer(),
            summary("one").at("work").at("tokens_requested").integer());
  EXPECT_LT(work.at("tokens_computed").number(),
            1.02 * summary("one").at("work").at("tokens_computed").number());
}

TEST_F(UnderMpi, AKilledProcessEndsTheJobAndTheSameCommandCompletesIt) {
  EXPECT_NE(disturb(SIGKILL, "").exit_code, 0);
  EXPECT_FALSE(exists(folder / "r/run.json"));
  const Outcome again = launch(2, run_quiz + "r");
  ASSERT_EQ(again.exit_code, 0) << again.err;
  EXPECT_GT(summary("r").at("work").at("items_resumed").integer(), 0);
  done(run_quiz + "whole");
  EXPECT_EQ(journal("r"), journal("whole"));
}

TEST_F(UnderMpi, AProcessThatHangsEndsTheJob) {
  const Outcome outcome = disturb(SIGSTOP, " --rank-timeout 2");
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_TRUE(mentions(outcome.err, {"has been silent", "Repeat the command"}));
}

TEST_F(UnderMpi, BadInputIsSaidOnce) {
  const Outcome outcome = launch(3, "run --model tiny --suite mmul");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(count_of(outcome.err, "Did you mean 'mmlu'"), 1) << outcome.err;
}

TEST_F(UnderMpi, AProcessThatWouldGiveOtherBitsIsRefused) {
  const Outcome outcome = launch_unlike("run --model tiny --suite starter --out r", "--precision int8");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(mentions(outcome.err, {"process 1", "precision", "int8"}));
  EXPECT_FALSE(exists(folder / "r"));
}

TEST_F(UnderMpi, SuitesInAnotherOrderAreRefused) {
  write_quiz("a.csv", 3);
  write_quiz("b.csv", 5);
  const std::string run = "run --model tiny --out r --suite ";
  const Outcome outcome = launch_two(run + "a.csv,b.csv", run + "b.csv,a.csv");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(mentions(outcome.err, {"process 1", "another order"}));
}

TEST_F(UnderMpi, ProcessesWithFoldersOfTheirOwnWorkAlone) {
  const Outcome outcome =
      launch_unlike("run --model tiny --suite starter --limit 3 --out a", "--limit 5 --out b");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(json_lines(journal("a")).size(), 3);
  EXPECT_EQ(json_lines(journal("b")).size(), 5);
}

TEST_F(UnderMpi, AProcessThatNoOtherJoinsSaysHowToWorkAlone) {
  const std::string run = "run --model tiny --suite starter --limit 1 --rank-timeout 1";
  const Outcome outcome = launch(1, run + " : -n 1 sleep 60");
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_TRUE(mentions(outcome.err, {"have not come", "--no-mpi"}));
  EXPECT_EQ(launch(1, run + " --no-mpi : -n 1 true").exit_code, 0);
}

using Launchers = ProgramTest;

TEST_F(Launchers, SrunWithoutMpiDrawsAWarningAndABatchScriptNone) {
  const std::string run = "run --model tiny --suite starter --limit 1";
  const ScopedVariable in_batch("SLURM_NTASKS", "4");
  EXPECT_FALSE(mentions(done(run).err, {"srun"}));
  const ScopedVariable in_step("SLURM_STEP_NUM_TASKS", "4");
  EXPECT_TRUE(mentions(done(run).err, {"4 tasks without MPI", "--mpi=pmix"}));
  EXPECT_FALSE(mentions(done(run + " --no-mpi").err, {"srun"}));
}

}  // namespace
}  // namespace assay::testing
