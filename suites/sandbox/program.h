#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// The terms on which a program is run, and how it ended. Both assay and the warden use these.
namespace assay {

enum class Isolation { automatic, bubblewrap, landlock, none };

enum class ProgramOutcome {
  passed,        // Python reached the program's end
  syntax_error,  // it did not compile
  failed_test,   // an AssertionError
  exception,     // any other, such as the OSError of a call that the sandbox refused
  exited_early,  // it exited, or a signal ended it
  time_out,
  memory,
  output,  // it printed too much
};

struct ProgramResult {
  ProgramOutcome outcome;
  std::string detail;  // one short line of UTF-8, the same on every run; empty for a pass
};

struct SandboxLimits {
  double cpu_seconds = 3;
  // Ends a program that waits. By default it is so long that a busy machine does not reach it.
  std::optional<double> wall_seconds;
  size_t memory_bytes = size_t{1} << 30;  // of address space
  size_t output_bytes = size_t{16} << 20;
  // Calls that may make a file or folder. The disk so holds at most `files` times `file_bytes`.
  size_t files = 256;
  size_t file_bytes = size_t{1} << 20;
  size_t threads = 256;  // started in all; a program may start no process
};

// As --sandbox spells them.
inline constexpr auto kIsolationNames =
    std::to_array<std::string_view>({"auto", "bubblewrap", "landlock", "none"});
inline constexpr auto kProgramOutcomeNames = std::to_array<std::string_view>(
    {"passed", "syntax_error", "failed_test", "exception", "exited_early", "time_out", "memory", "output"});

inline std::string_view name_of(Isolation isolation) {
  return kIsolationNames.at(static_cast<size_t>(isolation));
}

inline std::string_view name_of(ProgramOutcome outcome) {
  return kProgramOutcomeNames.at(static_cast<size_t>(outcome));
}

}  // namespace assay
