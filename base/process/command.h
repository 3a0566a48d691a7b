#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

enum class Environment { inherited, empty };

struct CommandResult {
  std::string output;
  std::optional<std::string> failure;  // one line on why it did not start, or did not exit with 0
};

// Runs a trusted command to its end. It gets no other file than its three streams, and a session of its own,
// out of the terminal's reach. Its standard output is a pipe that breaks if this process dies. At the
// time limit it is killed, with all that it started.
CommandResult run_command(const std::vector<std::string>& words, Environment environment,
                          std::string_view input, std::optional<std::chrono::milliseconds> time_limit = {});

}  // namespace assay
