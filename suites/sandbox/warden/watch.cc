#include "suites/sandbox/warden/watch.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "base/process/descriptor.h"
#include "suites/sandbox/warden/confinement.h"
#include "suites/sandbox/warden/scratch_folder.h"
#include "suites/sandbox/warden/system_calls.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kClockCheckMilliseconds = 25;
constexpr double kMostSecondsToStart = 120;
constexpr size_t kKeptBytes = 16384;  // more than the runner's longest report

// A child that leads a process group, which ends with this object.
class Process {
 public:
  explicit Process(pid_t id) : id_(id) {}
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  // Does not reap it, so that its id stays its own until `end`.
  bool has_exited() const {
    siginfo_t child{};
    ::waitid(P_PID, id_, &child, WEXITED | WNOHANG | WNOWAIT);
    return child.si_pid != 0;
  }

  double cpu_seconds() const {
    clockid_t clock{};
    timespec used{};
    if (::clock_getcpuclockid(id_, &clock) == 0) ::clock_gettime(clock, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
  }

  // Returns its status.
  int end() {
    if (!status_) {
      ::kill(id_, SIGKILL);
      ::kill(-id_, SIGKILL);
      ::waitpid(id_, &status_.emplace(), 0);
    }
    return *status_;
  }

 private:
  pid_t id_;
  std::optional<int> status_;
};

// Counts what a program writes to a descriptor, and keeps the end of it.
struct Tail {
  Descriptor source;
  size_t bytes = 0;
  std::string text;

  explicit Tail(Descriptor from) : source(std::move(from)) { ::fcntl(source.number(), F_SETFL, O_NONBLOCK); }

  bool take_some() {
    const std::string block = source.read_some();
    bytes += block.size();
    text += block;
    if (text.size() > kKeptBytes) text.erase(0, text.size() - kKeptBytes);
    return !block.empty();
  }

  void take_rest(size_t most_bytes) {
    for (const size_t before = bytes; bytes - before <= most_bytes && take_some();) {
    }
  }

  std::string last_line() const {
    const std::string lines = text.substr(0, text.find_last_not_of('\n') + 1);
    return lines.substr(lines.rfind('\n') + 1);
  }
};

// Blocks the rest too: the warden is to outlive whatever ends assay, and clean up.
Descriptor child_signals() {
  sigset_t signals;
  ::sigfillset(&signals);
  ::sigprocmask(SIG_SETMASK, &signals, nullptr);
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  return Descriptor(checked(::signalfd(-1, &signals, SFD_CLOEXEC), "cannot wait for signals"));
}

std::string make_secret() {
  uint64_t halves[2];
  checked(::getentropy(halves, sizeof halves), "cannot draw a secret");
  return std::to_string(halves[0]) + std::to_string(halves[1]);
}

// The runner's end has the line waiting in it.
Link channel_holding(const std::string& line) {
  int ends[2];
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "cannot make a pair of sockets");
  Link channel = {Descriptor(ends[0]), Descriptor(ends[1])};
  checked(::write(channel.parent.number(), line.data(), line.size()), "cannot send the secret");
  return channel;
}

}  // namespace

std::optional<Sighting> watch(const Orders& orders) {
  const SandboxLimits& limits = orders.limits;
  const double wall_seconds = limits.wall_seconds.value_or(30 + 10 * limits.cpu_seconds);
  const Descriptor signals = child_signals();
  const ScratchFolder scratch(orders.scratch_parent);
  std::optional<Rations> rations;
  if (orders.isolation != Isolation::none) rations.emplace(limits);

  const std::string secret = make_secret();
  Link printing = pipe_from_child();
  Link channel = channel_holding("\n" + secret);
  Process process(
      start_confined(orders, scratch.path(), std::move(printing.child), std::move(channel.child)));
  Tail output(std::move(printing.parent));
  Tail reports(std::move(channel.parent));

  Sighting seen;
  Clock::time_point start = Clock::now();
  while (!process.has_exited() && !seen.overdue && process.cpu_seconds() <= limits.cpu_seconds &&
         output.bytes <= limits.output_bytes) {
    pollfd events[] = {{STDOUT_FILENO, 0},  // breaks when assay dies
                       {signals.number(), POLLIN},
                       {rations ? rations->descriptor() : -1, POLLIN},
                       {output.source.number(), POLLIN},
                       {reports.source.number(), POLLIN}};
    const auto& [orphaned, signalled, called, printed, reported] = events;
    checked(TEMP_FAILURE_RETRY(::poll(events, std::size(events), kClockCheckMilliseconds)), "cannot wait");
    if (orphaned.revents) return std::nullopt;
    if (signalled.revents) signals.read_some();
    if (rations && (called.revents & POLLIN)) rations->answer();
    if (printed.revents && !output.take_some()) output.source.close();
    if (reported.revents && !reports.take_some()) reports.source.close();

    if (!seen.started && reports.bytes > 0) {
      seen.started = true;
      start = Clock::now();
    }
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    seen.overdue = elapsed.count() > (seen.started ? wall_seconds : kMostSecondsToStart);
  }

  seen.cpu_seconds = process.cpu_seconds();
  seen.status = process.end();
  // Bounded, since with no isolation a process that left the group may go on writing.
  constexpr size_t kMostBufferedBytes = size_t{4} << 20;
  output.take_rest(kMostBufferedBytes);
  reports.take_rest(kMostBufferedBytes);
  seen.started = reports.bytes > 0;
  seen.output_bytes = output.bytes;
  seen.last_output = output.last_line();
  seen.last_report = reports.last_line();
  seen.completed = seen.last_report == secret;
  return seen;
}

}  // namespace assay
