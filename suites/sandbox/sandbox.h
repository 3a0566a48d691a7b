#pragma once

#include <string>
#include <string_view>

#include "suites/sandbox/interpreter.h"
#include "suites/sandbox/program.h"

namespace assay {

// Runs Python that a model wrote. docs/sandbox.md says what a program can and cannot do.
class Sandbox {
 public:
  // Tries the isolation with a trivial program, and refuses if that fails or there is no Python.
  // `automatic` takes bubblewrap, else Landlock, and never `none`.
  explicit Sandbox(Isolation wanted);

  Isolation isolation() const { return isolation_; }
  std::string python_version() const { return interpreter_.version; }

  // Thread-safe. A fault of the sandbox itself throws, and is never a failed program.
  ProgramResult run(std::string_view program, const SandboxLimits& limits = {}) const;

 private:
  Interpreter interpreter_;
  Isolation isolation_;
};

}  // namespace assay
