#include "suites/sandbox/warden/confinement.h"

#include <linux/capability.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/process/c_strings.h"
#include "suites/sandbox/warden/landlock.h"
#include "suites/sandbox/warden/system_calls.h"

namespace assay {
namespace {

constexpr int kChannel = 3;  // as in runner.py

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  checked(::getrlimit(resource, &limit), "cannot read a resource limit");
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  checked(::setrlimit(resource, &limit), "cannot set a resource limit");
}

void limit_resources(const SandboxLimits& limits) {
  lower_limit(RLIMIT_AS, limits.memory_bytes);
  lower_limit(RLIMIT_FSIZE, limits.file_bytes);
  // The warden keeps the exact time. This holds if it is stopped.
  lower_limit(RLIMIT_CPU, static_cast<rlim_t>(std::clamp(limits.cpu_seconds, 0.0, 1e9)) + 2);
  // Bounds the kernel's memory in pipes and sockets.
  lower_limit(RLIMIT_NOFILE, 256);
  // The usual size, so that the depth of recursion does not depend on the user's shell.
  lower_limit(RLIMIT_STACK, rlim_t{8} << 20);
  // Unlike 0, a limit of 1 also keeps a core from being piped to a crash reporter.
  lower_limit(RLIMIT_CORE, 1);
}

// Root could otherwise raise its limits again.
void drop_privileges() {
  checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot give up privileges");
  // Only root can and need do this. Else exec, on refusing it new capabilities, turns randomisation back on.
  for (unsigned long capability = 0; ::prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;) ++capability;
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
  checked(::syscall(SYS_capset, &header, none), "cannot give up capabilities");
}

void become_program(const Orders& orders, const std::string& folder, pid_t warden) {
  std::vector<std::string> environment = orders.environment;
  for (const char* name : {"HOME=", "TMPDIR="}) environment.push_back(name + folder);
  const std::vector<char*> variables = c_strings(environment);
  const std::vector<char*> arguments = c_strings(orders.command);

  checked(::setsid(), "cannot start a session");
  checked(::chdir(folder.c_str()), "cannot enter the scratch folder");
  sigset_t no_signals;
  ::sigemptyset(&no_signals);
  ::sigprocmask(SIG_SETMASK, &no_signals, nullptr);
  // Python hashes None and most objects by address, which orders their sets. Some containers refuse this.
  ::personality(ADDR_NO_RANDOMIZE);

  drop_privileges();
  checked(::prctl(PR_SET_PDEATHSIG, SIGKILL), "cannot tie the program to the warden");
  if (::getppid() != warden) return;
  if (orders.isolation == Isolation::landlock) restrict_files(orders.readable, folder);
  if (orders.isolation != Isolation::none) restrict_system_calls();
  limit_resources(orders.limits);
  checked(::execve(arguments[0], arguments.data(), variables.data()), arguments[0]);
}

}  // namespace

pid_t start_confined(const Orders& orders, const std::string& folder, Descriptor output, Descriptor channel) {
  const pid_t warden = ::getpid();
  const pid_t id = checked(::fork(), "cannot start a process");
  if (id != 0) return id;

  try {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      checked(::dup2(output.number(), stream), "cannot redirect the output");
    }
    checked(::dup2(channel.number(), kChannel), "cannot open the channel");
    become_program(orders, folder, warden);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  ::_exit(1);
}

}  // namespace assay
