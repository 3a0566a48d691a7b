#include "suites/sandbox/sandbox.h"

#include <fmt/format.h>

#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/process/command.h"
#include "base/text.h"
#include "suites/sandbox/detail.h"
#include "suites/sandbox/warden/orders.h"

namespace assay {
namespace {

using Words = std::vector<std::string>;

// Inside bubblewrap, which has no other place to write.
constexpr const char* kPrivateDisk = "/scratch";

// Starts `warden` in new namespaces of every kind, with a root that holds only what Python needs. As their
// first process, it takes all others with it when it ends.
Words in_bubblewrap(const std::string& warden, const Interpreter& interpreter) {
  Words words = {"bwrap", "--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "sandbox"};
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  add({"--tmpfs", kPrivateDisk});
  for (const std::string& path : interpreter.readable) add({"--ro-bind", path, path});
  for (const char* device : kHarmlessDevices) add({"--dev-bind", device, device});
  // All of /proc that is needed: the loader finds the libraries of conda's and uv's Python through it.
  add({"--symlink", interpreter.executable, "/proc/self/exe"});
  add({"--ro-bind", warden, "/warden", "--remount-ro", "/", "/warden"});
  return words;
}

ProgramResult run_under(Isolation isolation, const Interpreter& interpreter, std::string_view program,
                        const SandboxLimits& limits) {
  const bool wrapped = isolation == Isolation::bubblewrap;
  const Orders orders = {.isolation = isolation,
                         .limits = limits,
                         .scratch_parent = wrapped ? kPrivateDisk : environment("TMPDIR").value_or("/tmp"),
                         .readable = interpreter.readable,
                         .environment = interpreter.environment,
                         .command = interpreter.runner};
  const std::string warden = beside_program("sandbox-warden");
  Words words = wrapped ? in_bubblewrap(warden, interpreter) : Words{warden};
  for (std::string& argument : to_arguments(orders)) words.push_back(std::move(argument));

  const CommandResult finished = run_command(words, Environment::empty, program);
  const auto result = finished.failure ? std::nullopt : parse_result(finished.output);
  if (!result) {
    throw run_failure(
        {"the sandbox"}, finished.failure.value_or("the warden gave no result"),
        "Check that the machine has memory, processes and disk to spare, and repeat the command.");
  }
  return {result->outcome, steady_detail(result->detail)};
}

// Why the isolation does not work here, if it does not.
std::optional<std::string> obstacle_to(Isolation isolation, const Interpreter& interpreter) {
  try {
    const auto [outcome, detail] = run_under(isolation, interpreter, "open('trial', 'w').close()", {});
    if (outcome == ProgramOutcome::passed) return std::nullopt;
    return "a trivial program failed: " + detail;
  } catch (const Error& error) {
    return error.problem();
  }
}

Isolation first_that_works(Isolation wanted, const Interpreter& interpreter) {
  const auto candidates = wanted == Isolation::automatic
                              ? std::vector{Isolation::bubblewrap, Isolation::landlock}
                              : std::vector{wanted};
  Words reasons;
  for (const Isolation candidate : candidates) {
    const auto obstacle = obstacle_to(candidate, interpreter);
    if (!obstacle) return candidate;
    reasons.push_back(fmt::format("{}: {}", name_of(candidate), *obstacle));
  }
  throw bad_input(
      {fmt::format("--sandbox {}", name_of(wanted))},
      fmt::format("cannot run a model's code here ({})", join(reasons, "; ")),
      wanted == Isolation::none
          ? "Set ASSAY_PYTHON to a Python that works, and TMPDIR to a folder that you may write to."
          : "Install bubblewrap and allow user namespaces, or use a kernel with Landlock. On a "
            "machine that holds nothing of value, --sandbox none runs the code with no isolation.");
}

}  // namespace

Sandbox::Sandbox(Isolation wanted)
    : interpreter_(find_interpreter()), isolation_(first_that_works(wanted, interpreter_)) {}

ProgramResult Sandbox::run(std::string_view program, const SandboxLimits& limits) const {
  return run_under(isolation_, interpreter_, program, limits);
}

}  // namespace assay
