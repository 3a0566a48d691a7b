#include "suites/sandbox/command.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>

#include "base/text.h"
#include "suites/sandbox/c_strings.h"
#include "suites/sandbox/descriptor.h"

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
                          std::string_view input) {
  try {
    const Descriptor source = file_in_memory(input);
    Link output = pipe_from_child();
    const Descriptor errors = file_in_memory("");
    const pid_t id = spawn(words, environment, {source.number(), output.child.number(), errors.number()});
    output.child.close();

    CommandResult result = {read_to_end(output.parent)};
    int status = 0;
    TEMP_FAILURE_RETRY(::waitpid(id, &status, 0));
    if (status != 0) result.failure = explain(words[0], status, errors);
    return result;
  } catch (const std::system_error& error) {
    return {.failure = error.what()};
  }
}

}  // namespace assay
