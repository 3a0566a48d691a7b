#include "base/process/command.h"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "base/process/c_strings.h"
#include "base/process/descriptor.h"
#include "base/text.h"

namespace assay {
namespace {

// Unlike a pipe, it never makes either side wait.
Descriptor file_in_memory(std::string_view content) {
  Descriptor file(checked(::memfd_create("assay", MFD_CLOEXEC), "cannot make a file in memory"));
  while (!content.empty()) {
    const ssize_t count = ::write(file.number(), content.data(), content.size());
    content.remove_prefix(static_cast<size_t>(checked(count, "cannot fill a file in memory")));
  }
  ::lseek(file.number(), 0, SEEK_SET);
  return file;
}

std::string read_to_end(const Descriptor& source) {
  std::string content;
  for (std::string block; !(block = source.read_some()).empty();) content += block;
  return content;
}

using Clock = std::chrono::steady_clock;

// Reads the output and reaps the child. Returns false if the time ran out first.
bool await(pid_t id, const Descriptor& source, Clock::time_point deadline, std::string& output, int& status) {
  using namespace std::chrono_literals;
  constexpr size_t kMostOutput = size_t{64} << 20;
  for (pollfd watched{source.number(), POLLIN, 0};;) {
    if (Clock::now() > deadline || output.size() > kMostOutput) return false;
    if (::poll(&watched, 1, 20) <= 0) continue;
    const std::string block = source.read_some();
    if (block.empty()) break;
    output += block;
  }
  for (; ::waitpid(id, &status, WNOHANG) == 0; std::this_thread::sleep_for(100us)) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

// Not fork, which would copy the page tables of a whole model.
pid_t spawn(const std::vector<std::string>& words, Environment environment, std::array<int, 3> streams) {
  const std::vector<char*> arguments = c_strings(words);
  char* no_variables[] = {nullptr};

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    ::posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  }
  ::posix_spawn_file_actions_addclosefrom_np(&actions, 3);

  sigset_t every_signal;
  ::sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &every_signal);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int failure = ::posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(),
                                     environment == Environment::inherited ? environ : no_variables);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start " + words[0]);
  return id;
}

std::string explain(const std::string& name, int status, const Descriptor& errors) {
  ::lseek(errors.number(), 0, SEEK_SET);
  const std::string complaint(strip(read_to_end(errors)));
  if (!complaint.empty()) return complaint.substr(complaint.rfind('\n') + 1);
  return WIFEXITED(status) ? fmt::format("{} exited with {}", name, WEXITSTATUS(status))
                           : fmt::format("{} was ended by signal {}", name, WTERMSIG(status));
}

}  // namespace

CommandResult run_command(const std::vector<std::string>& words, Environment environment,
                          std::string_view input, std::optional<std::chrono::milliseconds> time_limit) {
  try {
    const Descriptor source = file_in_memory(input);
    Link output = pipe_from_child();
    const Descriptor errors = file_in_memory("");
    const pid_t id = spawn(words, environment, {source.number(), output.child.number(), errors.number()});
    output.child.close();

    CommandResult result;
    int status = 0;
    if (!time_limit) {
      result.output = read_to_end(output.parent);
      TEMP_FAILURE_RETRY(::waitpid(id, &status, 0));
    } else if (!await(id, output.parent, Clock::now() + *time_limit, result.output, status)) {
      ::kill(-id, SIGKILL);
      TEMP_FAILURE_RETRY(::waitpid(id, &status, 0));
      return {.failure = fmt::format("{} did not finish in {} ms", words[0], time_limit->count())};
    }
    if (status != 0) result.failure = explain(words[0], status, errors);
    return result;
  } catch (const std::system_error& error) {
    return {.failure = error.what()};
  }
}

}  // namespace assay
