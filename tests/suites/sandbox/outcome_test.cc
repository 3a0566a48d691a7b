#include <sys/personality.h>

#include <future>

#include "base/text.h"
#include "tests/suites/sandbox/sandboxed.h"

// Every program here would end soon, and take little, if the sandbox did nothing.
namespace assay::testing {
namespace {

using enum ProgramOutcome;

class Outcome : public Sandboxed {};
INSTANTIATE_TEST_SUITE_P(Sandbox, Outcome,
                         ::testing::Values(Isolation::bubblewrap, Isolation::landlock, Isolation::none),
                         ::testing::PrintToStringParamName());

TEST_P(Outcome, OrdinaryProgramsPass) {
  EXPECT_TRUE(passes(""));
  EXPECT_TRUE(passes("#" + std::string(2 << 20, 'x')));
  EXPECT_TRUE(passes("if __name__ == '__main__': raise ValueError"));
  EXPECT_TRUE(passes(R"(
import asyncio, dataclasses, decimal, hashlib, os, pathlib, shutil, tempfile, threading, time
@dataclasses.dataclass
class Point:
    x: int
assert asyncio.run(asyncio.sleep(0, Point(1))) == Point(1)
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile():
    pathlib.Path(folder, 'a').write_text('é')
    shutil.copyfile(folder + '/a', 'b')
os.rename('b', 'c')
assert open('c').read() == 'é'
print('é')
threading.Thread(target=time.sleep, args=[20]).start()
)"));
}

TEST_P(Outcome, FailuresAreToldApart) {
  EXPECT_TRUE(ends("def f(:", syntax_error, "SyntaxError"));
  EXPECT_TRUE(ends(std::string("x = 1\0", 6), syntax_error));
  EXPECT_TRUE(ends("x = '\xff'", syntax_error));
  EXPECT_TRUE(ends("def f():\r\n  assert 1 == 2\r\nf()", failed_test, "AssertionError: assert 1 == 2"));
  EXPECT_TRUE(ends("eval('(')", exception, "SyntaxError"));
  EXPECT_TRUE(ends("input()", exception, "EOFError"));
  EXPECT_TRUE(ends("def f(): f()\nf()", exception, "RecursionError"));
  EXPECT_TRUE(ends("class Odd(Exception): __str__ = None\nraise Odd", exception, "Odd"));
}

TEST_P(Outcome, LeavingEarlyIsNoPass) {
  EXPECT_TRUE(ends("import sys; sys.exit(0)", exited_early, "SystemExit: 0"));
  EXPECT_TRUE(ends("exit()", exited_early));
  EXPECT_TRUE(ends("import os; os._exit(0)", exited_early, "exited with 0"));
  EXPECT_TRUE(ends("import os; os.abort()", exited_early, "SIGABRT"));
}

TEST_P(Outcome, APassCannotBeClaimed) {
  EXPECT_TRUE(ends(R"(
import contextlib, os
for descriptor in range(10):
    with contextlib.suppress(OSError):
        os.write(descriptor, b'\npassed ')
os._exit(0)
)",
                   exited_early));
  // The secret is a long number. Nothing that names lead to, or that is left to read, holds one.
  EXPECT_TRUE(passes(R"(
import gc, os, re, select, sys
frame, seen = sys._getframe(1), [dict(os.environ), sys.argv, sys.stdin.read()]
while frame:
    seen += [frame.f_locals, frame.f_globals, gc.get_referents(frame)]
    frame = frame.f_back
assert not re.search(r'\d{25}', repr(seen))
assert not select.select([3], [], [], 0)[0]
)"));
}

TEST_P(Outcome, CpuTimeIsLimited) {
  EXPECT_TRUE(
      ends("import time\nwhile time.process_time() < 5: pass", time_out, "CPU", {.cpu_seconds = 0.15}));
}

TEST_P(Outcome, WaitingIsLimitedApart) {
  EXPECT_TRUE(passes("import time; time.sleep(0.5)", {.cpu_seconds = 0.45}));
  EXPECT_TRUE(ends("import time; time.sleep(20)", time_out, "waiting", {.wall_seconds = 0.05}));
}

TEST_P(Outcome, MemoryIsLimited) {
  const SandboxLimits limits = {.memory_bytes = 64 << 20};
  EXPECT_TRUE(ends("x = bytearray(200 << 20)", memory, "", limits));
  EXPECT_TRUE(ends("x = []\nfor i in range(400_000): x.append(bytes(400))", memory, "", limits));
}

TEST_P(Outcome, OutputIsLimited) {
  const SandboxLimits limits = {.output_bytes = 1000};
  EXPECT_TRUE(passes("print('x' * 999)", limits));
  EXPECT_TRUE(ends("print('x' * 1000)", output, "", limits));
  EXPECT_TRUE(ends("import os\nfor _ in range(10_000): os.write(2, bytes(1000))", output, "", limits));
}

TEST_P(Outcome, ResultsRepeat) {
  // From plain Python, with PYTHONHASHSEED=0 and random.seed(0).
  EXPECT_TRUE(
      passes("import random, sys\n"
             "assert random.random() == 0.8444218515250481 and not sys.flags.hash_randomization"));
  EXPECT_EQ(
      sandbox_->run("import os, tempfile; raise KeyError(object(), os.getcwd(), tempfile.mkdtemp())").detail,
      "KeyError: (<object object at 0x...>, '.', './tmp...')");
}

TEST_P(Outcome, HashesByAddressRepeat) {
  const int before = ::personality(ADDR_NO_RANDOMIZE);
  if (before < 0) GTEST_SKIP() << "this machine always randomises addresses";
  ::personality(before);
  const char* program = "raise KeyError(hash(None), hash(object()))";
  EXPECT_EQ(sandbox_->run(program).detail, sandbox_->run(program).detail);
}

TEST_P(Outcome, TheDetailIsOneShortLineOfText) {
  EXPECT_EQ(sandbox_->run(R"(raise ValueError('a\nb\x1bc\ud800'))").detail, "ValueError: a b c?");
  EXPECT_EQ(sandbox_->run(R"(import os; os.write(3, b'\nexception \xff\0.'); os._exit(0))").detail,
            "\uFFFD .");
  const std::string detail = sandbox_->run("raise ValueError('€' * 100_000)").detail;
  EXPECT_LT(detail.size(), 210);
  EXPECT_TRUE(detail.ends_with("€..."));
}

TEST_P(Outcome, APythonThatCannotStartIsNoFailedProgram) {
  EXPECT_TRUE(fails(Fault::run, [&] { sandbox_->run("", {.memory_bytes = 1 << 20}); }, {"did not start"}));
}

TEST_P(Outcome, ThreadsGetTheirOwnResults) {
  std::vector<std::future<ProgramResult>> results(6);
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = std::async(std::launch::async, [&, i] {
      return sandbox_->run("open('mine', 'x'); raise KeyError(" + std::to_string(i) + ")");
    });
  }
  for (size_t i = 0; i < results.size(); ++i) {
    EXPECT_EQ(results[i].get().detail, "KeyError: " + std::to_string(i));
  }
}

}  // namespace
}  // namespace assay::testing
