#include "suites/sandbox/warden/system_calls.h"

#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <stdexcept>

namespace assay {
namespace {

// Allowed with any arguments. Among those left out on purpose: chmod, chown, utimensat, truncate and the
// extended attributes, which Landlock does not govern; fallocate, link, symlink, mknod, memfd_create and
// System V's memory, which the limits do not count; and clone3 and openat2, whose flags a filter cannot read.
// clang-format off
constexpr const char* kHarmlessCalls[] = {
    // Open files.
    "read", "readv", "pread64", "preadv", "write", "writev", "pwrite64", "pwritev", "lseek", "close",
    "close_range", "dup", "dup2", "dup3", "fstat", "ftruncate", "fsync", "fdatasync", "getdents64", "pipe",
    "pipe2",
    // Paths, which the isolation governs.
    "access", "faccessat", "faccessat2", "stat", "lstat", "newfstatat", "statx", "readlink", "readlinkat",
    "getcwd", "chdir", "fchdir", "umask", "mkdir", "mkdirat", "rmdir", "unlink", "unlinkat", "rename",
    "renameat", "execve",
    // Memory and threads.
    "brk", "munmap", "mremap", "mprotect", "madvise", "msync", "futex", "rseq", "arch_prctl",
    "set_robust_list", "set_tid_address", "sched_yield", "sched_getaffinity", "exit", "exit_group",
    // Time, waiting and its own signals.
    "clock_gettime", "clock_getres", "gettimeofday", "time", "times", "nanosleep", "clock_nanosleep", "pause",
    "poll", "ppoll", "select", "pselect6", "epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "wait4",
    "alarm", "getitimer", "setitimer", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "rt_sigpending",
    "rt_sigsuspend", "rt_sigtimedwait", "sigaltstack", "restart_syscall",
    // The pair of sockets with which asyncio wakes itself.
    "sendto", "recvfrom", "getsockname", "getpeername", "shutdown",
    // Questions.
    "getpid", "getppid", "gettid", "getpgrp", "getuid", "geteuid", "getgid", "getegid", "getrlimit",
    "getrusage", "getrandom", "sysinfo", "uname"};
// clang-format on

scmp_arg_cmp equals(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_EQ, value, 0}; }
scmp_arg_cmp differs(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_NE, value, 0}; }
scmp_arg_cmp masked(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

struct OpenCall {
  const char* name;
  unsigned flags;  // which argument
};
constexpr OpenCall kOpenCalls[] = {{"open", 1}, {"openat", 2}};

// A call that this architecture lacks is passed over, and any call in another architecture's form is fatal.
class Filter {
 public:
  explicit Filter(uint32_t otherwise) : context_(::seccomp_init(otherwise), ::seccomp_release) {
    if (!context_) throw std::runtime_error("the kernel offers no seccomp");
    require(::seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
    require(::seccomp_attr_set(context_.get(), SCMP_FLTATR_API_SYSRAWRC, 1));
  }

  void add(uint32_t action, const char* call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    require(::seccomp_rule_add_array(context_.get(), action, ::seccomp_syscall_resolve_name(call),
                                     static_cast<unsigned>(conditions.size()), conditions.begin()));
  }

  void load() { require(::seccomp_load(context_.get())); }
  Descriptor notifications() const { return Descriptor(require(::seccomp_notify_fd(context_.get()))); }

 private:
  static int require(int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "cannot use seccomp");
    return result;
  }

  std::unique_ptr<void, decltype(&::seccomp_release)> context_;
};

Descriptor hold_rationed_calls() {
  Filter filter(SCMP_ACT_ALLOW);
  for (const auto& [call, flags] : kOpenCalls) {
    filter.add(SCMP_ACT_NOTIFY, call, {masked(flags, O_CREAT, O_CREAT)});
    filter.add(SCMP_ACT_NOTIFY, call, {masked(flags, O_TMPFILE, O_TMPFILE)});
  }
  for (const char* call : {"mkdir", "mkdirat"}) filter.add(SCMP_ACT_NOTIFY, call);
  filter.add(SCMP_ACT_NOTIFY, "clone", {masked(0, CLONE_THREAD, CLONE_THREAD)});
  filter.load();
  return filter.notifications();
}

}  // namespace

void restrict_system_calls() {
  constexpr uint32_t kAllow = SCMP_ACT_ALLOW;
  constexpr uint32_t kRefuse = SCMP_ACT_ERRNO(EPERM);
  // Told that a call does not exist, the C library falls back on an older one.
  Filter filter(SCMP_ACT_ERRNO(ENOSYS));
  for (const char* call : kHarmlessCalls) filter.add(kAllow, call);
  for (const char* call : {"socket", "fork", "vfork"}) filter.add(kRefuse, call);

  filter.add(kAllow, "clone", {masked(0, CLONE_THREAD, CLONE_THREAD)});
  filter.add(kRefuse, "clone", {masked(0, CLONE_THREAD, 0)});
  for (const char* call : {"kill", "tgkill"}) {
    filter.add(kAllow, call, {equals(0, ::getpid())});
    filter.add(kRefuse, call, {differs(0, ::getpid())});
  }
  filter.add(kAllow, "prlimit64", {equals(0, 0)});

  // Landlock would let a file be emptied as it is opened for reading, or be opened in the fourth access mode.
  for (const auto& [call, flags] : kOpenCalls) {
    filter.add(kAllow, call, {masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY)});
    for (const int mode : {O_WRONLY, O_RDWR}) filter.add(kAllow, call, {masked(flags, O_ACCMODE, mode)});
  }
  // Not F_SETOWN, which aims a signal at any process.
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK}) {
    filter.add(kAllow, "fcntl", {equals(1, command)});
  }
  for (const int request : {FIOCLEX, FIONCLEX, FIONBIO}) filter.add(kAllow, "ioctl", {equals(1, request)});
  // Shared anonymous memory stays when most of it is unmapped, and so escapes the limit on address space.
  filter.add(kAllow, "mmap", {masked(3, MAP_SHARED, 0)});
  filter.add(kAllow, "mmap", {masked(3, MAP_ANONYMOUS, 0)});
  // A datagram socket, even one of a pair, can send to any address.
  constexpr uint64_t kSocketType = 0xF;
  filter.add(kAllow, "socketpair", {equals(0, AF_UNIX), masked(1, kSocketType, SOCK_STREAM)});
  filter.load();
}

Rations::Rations(const SandboxLimits& limits)
    : calls_(hold_rationed_calls()), files_left_(limits.files), threads_left_(limits.threads) {}

void Rations::answer() {
  // Either request fails if a signal has meanwhile interrupted the call, which then needs no answer.
  seccomp_notif call{};
  if (::ioctl(calls_.number(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;

  const bool is_thread = call.data.nr == SCMP_SYS(clone);
  size_t& left = is_thread ? threads_left_ : files_left_;
  seccomp_notif_resp reply = {.id = call.id};
  if (left > 0) {
    --left;
    reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  } else {
    reply.error = is_thread ? -EAGAIN : -EDQUOT;
  }
  ::ioctl(calls_.number(), SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace assay
