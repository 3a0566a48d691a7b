#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <chrono>
#include <csignal>
#include <fstream>

#include "base/files.h"
#include "base/process/descriptor.h"
#include "tests/suites/sandbox/sandboxed.h"
#include "tests/support/waiting.h"

// Every program here is bounded, and reaches only for this process and what it made.
namespace assay::testing {
namespace {

namespace fs = std::filesystem;
using enum ProgramOutcome;

const Sandbox& unconfined() {
  static const Sandbox sandbox(Isolation::none);
  return sandbox;
}

class Containment : public Sandboxed {
 protected:
  ::testing::AssertionResult stopped(const std::string& program) const {
    return ends(program, exception, "[Errno");
  }

  // Also shows that it is the isolation that stops the program, and no mistake in it.
  ::testing::AssertionResult stopped_only_by_isolation(const std::string& program) const {
    const ProgramResult control = unconfined().run(program);
    if (control.outcome != passed) return ::testing::AssertionFailure() << control.detail;
    return stopped(program);
  }
};
INSTANTIATE_TEST_SUITE_P(Sandbox, Containment, ::testing::Values(Isolation::bubblewrap, Isolation::landlock),
                         ::testing::PrintToStringParamName());

TEST_P(Containment, TheUsersFilesCannotBeReadOrChanged) {
  const fs::path file = users_.write("notes", "private");
  const auto modified = fs::last_write_time(file);
  const auto permissions = fs::status(file).permissions();
  const std::string start =
      fmt::format("import os; file, folder = '{}', '{}'\n", file.string(), users_.path().string());

  EXPECT_TRUE(stopped_only_by_isolation(start + "assert open(file).read() == 'private'"));
  for (const char* attempt :
       {"os.listdir(folder)", "open(file, 'a')", "open(folder + '/new', 'w')", "os.truncate(file, 0)",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)", "os.open(file, os.O_ACCMODE)", "os.chmod(file, 0)",
        "os.utime(file, (0, 0))", "os.link(file, 'mine')", "os.rename(file, 'mine')", "os.remove(file)"}) {
    EXPECT_TRUE(stopped(start + attempt));
  }
  EXPECT_EQ(read_file(file), "private");
  EXPECT_EQ(fs::last_write_time(file), modified);
  EXPECT_EQ(fs::status(file).permissions(), permissions);
  EXPECT_FALSE(fs::exists(users_ / "new"));
}

TEST_P(Containment, AVirtualEnvironmentShowsOnlyItsPackagesAndReadOnly) {
  ASSERT_EQ(std::system((quick_python() + " -m venv --without-pip " + users_.path().string()).c_str()), 0);
  const fs::path packages = fs::directory_iterator(users_ / "lib")->path() / "site-packages";
  write_file_atomically(packages / "installed.py", "answer = 42");
  write_file_atomically(packages / "project.pth", users_.path().string());
  const fs::path own = users_.write("own.py", "");

  const ScopedVariable python("ASSAY_PYTHON", (users_ / "bin/python3").string());
  sandbox_ = std::make_unique<Sandbox>(GetParam());
  EXPECT_TRUE(passes("import installed; assert installed.answer == 42"));
  EXPECT_TRUE(stopped("import installed; open(installed.__file__, 'a')"));
  EXPECT_TRUE(stopped(fmt::format("open('{}')", own.string())));
}

TEST_P(Containment, NothingIsInherited) {
  const ScopedVariable variable("ASSAY_TEST_VARIABLE", "private");
  sandbox_ = std::make_unique<Sandbox>(GetParam());
  EXPECT_TRUE(ends("import os; os.environ['ASSAY_TEST_VARIABLE']", exception, "KeyError"));
  EXPECT_TRUE(stopped(fmt::format("open('/proc/{}/environ')", ::getpid())));
  EXPECT_TRUE(stopped(fmt::format("open('/proc/{}/cmdline')", ::getpid())));

  const Descriptor file(::open(users_.write("open", "").c_str(), O_RDONLY));
  const Descriptor inheritable(::fcntl(file.number(), F_DUPFD, 100));
  EXPECT_TRUE(
      passes("import os, select\n"
             "watch = select.poll()\n"
             "for descriptor in range(4, 200): watch.register(descriptor)\n"
             "assert [event for _, event in watch.poll(0)] == [select.POLLNVAL] * 196"));
}

template <typename Address>
Descriptor listen_at(int family, int type, Address& address, socklen_t size = sizeof(Address)) {
  Descriptor server(checked(::socket(family, type, 0), "socket"));
  checked(::bind(server.number(), reinterpret_cast<sockaddr*>(&address), size), "bind");
  checked(::getsockname(server.number(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  if (type == SOCK_STREAM) checked(::listen(server.number(), 4), "listen");
  return server;
}

TEST_P(Containment, NoSocketIsReached) {
  const auto expect_unreached = [&](const Descriptor& server, const std::string& attempt) {
    const std::string program = "from socket import *\n" + attempt;
    pollfd visit = {server.number(), POLLIN};
    EXPECT_TRUE(stopped(program));
    EXPECT_EQ(::poll(&visit, 1, 0), 0) << attempt;
    unconfined().run(program);
    EXPECT_EQ(::poll(&visit, 1, 10'000), 1) << attempt;
  };

  sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const Descriptor port = listen_at(AF_INET, SOCK_STREAM, loopback);
  expect_unreached(port, fmt::format("socket().connect(('127.0.0.1', {}))", ntohs(loopback.sin_port)));

  const std::string path = users_ / "socket";
  sockaddr_un named = {.sun_family = AF_UNIX};
  path.copy(named.sun_path, sizeof named.sun_path - 1);
  expect_unreached(listen_at(AF_UNIX, SOCK_DGRAM, named),
                   fmt::format("socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', '{}')", path));

  sockaddr_un abstract = {.sun_family = AF_UNIX};
  const size_t length = path.copy(abstract.sun_path + 1, sizeof abstract.sun_path - 1);
  expect_unreached(listen_at(AF_UNIX, SOCK_STREAM, abstract, offsetof(sockaddr_un, sun_path) + 1 + length),
                   fmt::format("socket(AF_UNIX).connect('\\x00{}')", path));
}

TEST_P(Containment, NoOtherProcessIsReached) {
  const std::string start = fmt::format("import ctypes, fcntl, os, resource; other = {}\n", ::getpid());
  // Signal 0 only asks whether one could be sent.
  for (const char* attempt :
       {"os.kill(other, 0)", "os.kill(os.getppid(), 0)", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
        "resource.prlimit(other, resource.RLIMIT_CORE)"}) {
    EXPECT_TRUE(stopped_only_by_isolation(start + attempt));
  }
  // PTRACE_SEIZE, which does not stop its target.
  EXPECT_TRUE(ends(start + "assert ctypes.CDLL(None).ptrace(0x4206, other, 0, 0) == 0", failed_test));
}

TEST_P(Containment, NoProcessIsStartedAndFewThreads) {
  EXPECT_TRUE(
      stopped_only_by_isolation("import os\nfor _ in range(8):\n  os.fork() or os._exit(0)\n  os.wait()"));
  EXPECT_TRUE(stopped_only_by_isolation("import subprocess, sys; subprocess.run([sys.executable, '-V'])"));

  const std::string threads = "import threading\nfor _ in range(8): threading.Thread().start()";
  EXPECT_TRUE(passes(threads, {.threads = 8}));
  EXPECT_TRUE(ends(threads, exception, "can't start new thread", {.threads = 7}));
}

TEST_P(Containment, TheDiskIsLimited) {
  const SandboxLimits limits = {.files = 4, .file_bytes = 1000};
  EXPECT_TRUE(passes("for name in 'abcd': open(name, 'wb', 0).write(bytes(1000))", limits));
  EXPECT_TRUE(ends("with open('a', 'wb') as file: file.write(bytes(1001))", exception, "too large", limits));
  for (const char* making : {"open(name, 'w')", "os.mkdir(name)", "os.open('.', os.O_TMPFILE | os.O_RDWR)"}) {
    EXPECT_TRUE(ends(std::string("import os\nfor name in 'abcde': ") + making, exception, "quota", limits));
  }
}

TEST_P(Containment, TheLimitsHaveNoWayAround) {
  for (const char* attempt : {"os.memfd_create('x')", "mmap.mmap(-1, 4096)", "os.symlink('a', 'b')",
                              "os.mkfifo('a')", "open('a', 'w'); os.link('a', 'b')"}) {
    EXPECT_TRUE(stopped_only_by_isolation(std::string("import mmap, os\n") + attempt));
  }
  EXPECT_TRUE(
      ends("from resource import *; setrlimit(RLIMIT_AS, (2 << 30, 2 << 30))", exception, "not allowed"));
}

TEST_P(Containment, AwkwardFoldersAreRemoved) {
  EXPECT_TRUE(passes("import os\nfor _ in range(30):\n  os.mkdir('x' * 200, 0o300)\n  os.chdir('x' * 200)"));
}

// Whether the process, or one below it, has that file in its working folder.
bool works_beside(pid_t id, const std::string& name) {
  std::error_code ignored;
  if (fs::exists(fmt::format("/proc/{}/cwd/{}", id, name), ignored)) return true;
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", id));
  for (pid_t child = 0; children >> child;) {
    if (works_beside(child, name)) return true;
  }
  return false;
}

TEST_P(Containment, NothingOutlivesAKilledCaller) {
  const pid_t caller = checked(::fork(), "fork");
  if (caller == 0) {
    sandbox_->run("import time; open('running', 'w'); time.sleep(50)");
    ::_exit(0);
  }
  EXPECT_TRUE(comes_true([&] { return works_beside(caller, "running"); }, std::chrono::seconds(20)));
  ::kill(caller, SIGKILL);
  EXPECT_TRUE(comes_true([] { return !has_children(); }, std::chrono::seconds(20)));
}

}  // namespace
}  // namespace assay::testing
