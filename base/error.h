#pragma once

#include <stdexcept>
#include <string>

namespace assay {

// Where a problem lies. `file` may be any source: a path, a URL, a flag. Line 0 means the whole of it.
struct Place {
  std::string file;
  int line = 0;
};

// "file:line", "file" or "".
std::string to_string(const Place& place);

// Whose problem it is; this decides the exit code.
enum class Fault {
  input,  // the user can mend it by changing a file or a flag
  run,    // the network, the disk or the machine failed
};

// The project's one error type: where, what, and how to mend it.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, Place place, std::string problem, std::string remedy);

  Fault fault() const { return fault_; }
  const Place& place() const { return place_; }
  const std::string& problem() const { return problem_; }
  const std::string& remedy() const { return remedy_; }

 private:
  Fault fault_;
  Place place_;
  std::string problem_;
  std::string remedy_;
};

// Both take a problem in lower case with no full stop, and a remedy that is a whole sentence.
Error bad_input(Place place, std::string problem, std::string remedy);
Error run_failure(Place place, std::string problem, std::string remedy);

}  // namespace assay
