#include "base/files.h"
#include "tests/suites/sandbox/sandboxed.h"

namespace assay::testing {
namespace {

// Stands for a machine that forbids namespaces.
class WithBrokenBubblewrap : public ::testing::Test {
 protected:
  WithBrokenBubblewrap() {
    const auto script = folder_.write("bwrap", "#!/bin/sh\necho 'bwrap: no namespaces here' >&2\nexit 1\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  }

  TempFolder folder_;
  ScopedVariable path_{"PATH", folder_.path().string() + ":" + environment("PATH").value_or("")};
};

TEST(Choice, AutomaticPrefersBubblewrap) {
  if (!machine_has(Isolation::bubblewrap)) GTEST_SKIP() << "this machine lacks bubblewrap";
  EXPECT_EQ(Sandbox(Isolation::automatic).isolation(), Isolation::bubblewrap);
}

TEST_F(WithBrokenBubblewrap, AutomaticTakesLandlock) {
  if (!machine_has(Isolation::landlock)) GTEST_SKIP() << "this machine lacks landlock";
  EXPECT_EQ(Sandbox(Isolation::automatic).isolation(), Isolation::landlock);
}

TEST_F(WithBrokenBubblewrap, ANamedIsolationHasNoSubstitute) {
  EXPECT_TRUE(
      refuses([] { Sandbox{Isolation::bubblewrap}; }, {"--sandbox bubblewrap", "no namespaces here"}));
}

TEST_F(WithBrokenBubblewrap, WithNoIsolationEachReasonIsGiven) {
  const ScopedVariable temporary("TMPDIR", (folder_ / "absent").string());
  EXPECT_TRUE(refuses([] { Sandbox{Isolation::automatic}; },
                      {"bubblewrap: bwrap: no namespaces here", "landlock: cannot make", "--sandbox none"}));
}

TEST(Choice, PythonIsNeeded) {
  for (const char* name : {"no-such-python", "true"}) {
    const ScopedVariable python("ASSAY_PYTHON", name);
    EXPECT_TRUE(refuses([] { Sandbox{Isolation::none}; }, {name, "ASSAY_PYTHON"}));
  }
}

TEST(Choice, TheVersionIsThatOfThePythonThatRuns) {
  const Sandbox sandbox(Isolation::none);
  EXPECT_EQ(sandbox.run("import platform; raise Exception(platform.python_version())").detail,
            "Exception: " + sandbox.python_version());
}

}  // namespace
}  // namespace assay::testing
