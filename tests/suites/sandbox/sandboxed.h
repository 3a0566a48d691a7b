#pragma once

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "base/files.h"
#include "suites/sandbox/sandbox.h"
#include "tests/support/fixtures.h"

namespace assay {

inline void PrintTo(Isolation isolation, std::ostream* out) { *out << name_of(isolation); }
inline void PrintTo(ProgramOutcome outcome, std::ostream* out) { *out << name_of(outcome); }

namespace testing {

// Asks the machine and not the sandbox, so that a broken sandbox fails its tests and does not skip them.
inline bool machine_has(Isolation isolation) {
  if (isolation == Isolation::bubblewrap) return std::system("bwrap --unshare-all --ro-bind / / true") == 0;
  if (isolation == Isolation::none) return true;
  return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
}

// A version manager's python3 is a script that takes longer than a whole test.
inline std::string quick_python() {
  const char* system = "/usr/bin/python3";
  return environment("ASSAY_PYTHON").value_or(std::filesystem::exists(system) ? system : "python3");
}

// Gives a test a sandbox of each isolation, and fails it if a file or a process is left.
class Sandboxed : public ::testing::TestWithParam<Isolation> {
 protected:
  void SetUp() override {
    if (!machine_has(GetParam())) GTEST_SKIP() << "this machine lacks " << name_of(GetParam());
    // Orphans become this process's children, where they can be seen.
    ASSERT_EQ(::prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    sandbox_ = std::make_unique<Sandbox>(GetParam());
  }

  void TearDown() override {
    EXPECT_TRUE(std::filesystem::is_empty(temporary_.path()));
    EXPECT_FALSE(has_children());
  }

  static bool has_children() {
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended == 0;
  }

  ::testing::AssertionResult ends(std::string_view program, ProgramOutcome outcome,
                                  std::string_view part_of_detail = "",
                                  const SandboxLimits& limits = {}) const {
    const ProgramResult result = sandbox_->run(program, limits);
    if (result.outcome == outcome && result.detail.find(part_of_detail) != std::string::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << name_of(result.outcome) << ": " << result.detail << "\n"
                                         << program;
  }

  ::testing::AssertionResult passes(std::string_view program, const SandboxLimits& limits = {}) const {
    return ends(program, ProgramOutcome::passed, "", limits);
  }

  TempFolder users_;  // stands for the user's own files
  TempFolder temporary_;
  ScopedVariable temporary_variable_{"TMPDIR", temporary_.path().string()};
  ScopedVariable python_variable_{"ASSAY_PYTHON", quick_python()};
  std::unique_ptr<Sandbox> sandbox_;
};

}  // namespace testing
}  // namespace assay
