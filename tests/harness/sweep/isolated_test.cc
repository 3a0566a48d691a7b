#include "harness/sweep/isolated.h"

#include <unistd.h>

#include <csignal>

#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

TEST(Isolated, BringsBackAResultOfAnySize) {
  const std::string large(1 << 20, 'x');
  EXPECT_EQ(run_isolated([&] { return Value(large); }), Value(large));
  EXPECT_NE(run_isolated([] { return Value(::getpid()); }), Value(::getpid()));
}

TEST(Isolated, BringsBackAnErrorWithItsFault) {
  const auto refuse = []() -> Value { throw bad_input({"a.yaml", 3}, "it is wrong", "Mend it."); };
  EXPECT_TRUE(refuses([&] { run_isolated(refuse); }, {"a.yaml:3: it is wrong", "Mend it."}));
  const auto exhaust = []() -> Value { throw std::bad_alloc(); };
  EXPECT_TRUE(fails(Fault::run, [&] { run_isolated(exhaust); }, {"out of memory"}));
}

TEST(Isolated, OutlivesAKill) {
  EXPECT_TRUE(
      fails(Fault::run, [] { run_isolated([] { return Value(::raise(SIGKILL)); }); }, {"killed", "memory"}));
}

}  // namespace
}  // namespace assay::testing
