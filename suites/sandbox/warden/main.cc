// The warden stands between assay and one program. It confines Python, holds it to the limits, cleans up
// after it, and prints how it ended. Being a process of its own, it can do so when assay has been killed.

#include <sys/wait.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "suites/sandbox/warden/orders.h"
#include "suites/sandbox/warden/watch.h"

namespace assay {
namespace {

std::string describe(int status) {
  if (WIFEXITED(status)) return "exited with " + std::to_string(WEXITSTATUS(status));
  const char* name = ::sigabbrev_np(WTERMSIG(status));
  return name != nullptr ? std::string("ended by SIG") + name : "ended by a signal";
}

ProgramResult judge(const Sighting& seen, const SandboxLimits& limits) {
  using enum ProgramOutcome;
  if (seen.cpu_seconds > limits.cpu_seconds) return {time_out, "used up its CPU time"};
  if (!seen.started) {
    throw std::runtime_error("Python did not start: " +
                             (seen.last_output.empty() ? describe(seen.status) : seen.last_output));
  }
  if (seen.output_bytes > limits.output_bytes) {
    return {output, "printed more than " + std::to_string(limits.output_bytes) + " bytes"};
  }
  if (seen.completed) return {passed, ""};
  if (seen.overdue) return {time_out, "was still waiting at the deadline"};
  // A failure needs no proof: a program gains nothing by forging one.
  if (const auto told = parse_result(seen.last_report); told && told->outcome != passed) return *told;
  return {exited_early, describe(seen.status)};
}

}  // namespace
}  // namespace assay

int main(int count, char** arguments) {
  using namespace assay;
  try {
    const Orders orders = parse_orders({arguments + 1, arguments + count});
    if (orders.command.empty()) throw std::runtime_error("this program is a part of assay, which starts it");
    if (const auto seen = watch(orders)) {
      const std::string line = to_line(judge(*seen, orders.limits));
      std::fwrite(line.data(), 1, line.size(), stdout);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
