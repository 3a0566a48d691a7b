#include "tests/harness/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/waiting.h"

namespace assay::testing {

Program::Program(const std::filesystem::path& directory, const std::string& arguments,
                 const std::string& input, const std::string& launcher) {
  std::vector<std::string> words = split(strip("assay " + arguments), ' ');
  words[0] = beside_program(words[0]);
  if (!launcher.empty()) std::ranges::copy(split(launcher, ' '), std::inserter(words, words.begin()));
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams_.write("in", input).c_str(), O_RDONLY,
                                     0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(), O_WRONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(), O_WRONLY, 0);
  ::posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  const int failure = ::posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), words[0]);
}

Program::~Program() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

Outcome Program::wait() {
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "out"),
          read_file(streams_ / "err")};
}

std::string Program::out_so_far() const { return read_file(streams_ / "out"); }

Outcome Program::kill() {
  ::kill(id_, SIGKILL);
  return wait();
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t id = 0;
    pid_t its_parent = 0;
    std::string name;
    std::string state;
    std::ifstream(entry.path() / "stat") >> id >> name >> state >> its_parent;
    if (its_parent == parent) children.push_back(id);
  }
  return children;
}

std::vector<Field> json_lines(const std::string& text) {
  std::vector<Field> lines;
  for (const std::string& line : split(text, '\n')) {
    if (!line.empty()) lines.push_back(json_document(line, {"line", static_cast<int>(lines.size() + 1)}));
  }
  return lines;
}

std::vector<double> numbers(const Field& list) {
  std::vector<double> values;
  for (const Field& value : list.items()) values.push_back(value.number());
  return values;
}

Outcome ProgramTest::assay(const std::string& arguments, const std::string& input) const {
  return Program(folder.path(), arguments, input).wait();
}

Outcome ProgramTest::done(const std::string& arguments, const std::string& input) const {
  Outcome outcome = assay(arguments, input);
  EXPECT_EQ(outcome.exit_code, 0) << arguments << "\n" << outcome.err;
  return outcome;
}

::testing::AssertionResult ProgramTest::refused(const std::string& arguments,
                                                const std::vector<std::string>& parts,
                                                const std::string& input) const {
  const Outcome outcome = assay(arguments, input);
  if (outcome.exit_code == 2 && outcome.out.empty() && !exists(folder / "runs"))
    return mentions(outcome.err, parts);
  return ::testing::AssertionFailure() << "it exited " << outcome.exit_code << ":\n"
                                       << outcome.out << outcome.err;
}

Outcome ProgramTest::shell(const std::string& script) const {
  return Program(folder.path(), "", "",
                 "bash -euo pipefail " + folder.write(".script", script).filename().string())
      .wait();
}

void ProgramTest::write_quiz(const std::string& name, int items, bool backwards) const {
  std::string csv = "id,question,A,B,answer\n";
  for (int row = 0; row < items; ++row) {
    const std::string id = std::to_string(backwards ? items - 1 - row : row);
    csv.append(id).append(",Is ").append(id).append(" the number on the table?,yes,no,A\n");
  }
  folder.write(name, csv);
}

std::string ProgramTest::journal(const std::string& run) const {
  return read_file(folder / run / "items.jsonl");
}

bool ProgramTest::comes_to_score(const std::string& run) const {
  return comes_true(
      [&] { return exists(folder / run / "items.jsonl") && journal(run).find('\n') != std::string::npos; },
      std::chrono::minutes(1));
}

Field ProgramTest::summary(const std::string& run) const { return read_json_file(folder / run / "run.json"); }

}  // namespace assay::testing
