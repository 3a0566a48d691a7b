#pragma once

#include <sys/types.h>

#include "base/field.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {

struct Outcome {
  int exit_code = 0;  // or minus the signal that ended it
  std::string out;
  std::string err;
};

// The program that lies beside the test, as a process of its own. It is killed if it outlives this object.
class Program {
 public:
  // `arguments` are split at spaces, as is a `launcher` that is to start it.
  Program(const std::filesystem::path& directory, const std::string& arguments, const std::string& input = "",
          const std::string& launcher = "");
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  pid_t id() const { return id_; }
  std::string out_so_far() const;
  Outcome wait();
  Outcome kill();

 private:
  TempFolder streams_;
  pid_t id_ = 0;
};

std::vector<pid_t> children_of(pid_t parent);

std::vector<Field> json_lines(const std::string& text);
std::vector<double> numbers(const Field& list);

// A folder to run in, with a tiny model under `tiny`.
class ProgramTest : public ::testing::Test {
 protected:
  ProgramTest() { TinyModel().write(folder / "tiny"); }

  Outcome assay(const std::string& arguments, const std::string& input = "") const;
  // Fails the test unless it exits 0.
  Outcome done(const std::string& arguments, const std::string& input = "") const;
  // Holds if it exits 2, prints no result, makes no run folder, and says each of the parts.
  ::testing::AssertionResult refused(const std::string& arguments, const std::vector<std::string>& parts,
                                     const std::string& input = "") const;

  // Runs it with bash in the folder, with the program as $1, and stops at the first command that fails.
  Outcome shell(const std::string& script) const;

  // Questions of two choices, each with its number as its id.
  void write_quiz(const std::string& name, int items, bool backwards = false) const;

  std::string journal(const std::string& run) const;
  // Waits up to a minute for a running program's first line in the journal.
  bool comes_to_score(const std::string& run) const;
  Field summary(const std::string& run) const;

  TempFolder folder;
};

}  // namespace assay::testing
