#pragma once

#include <cstddef>

#include "base/process/descriptor.h"
#include "suites/sandbox/program.h"

// The two seccomp filters.
namespace assay {

// From now on this process may make only the calls that a computation needs. None of them opens a socket,
// starts a process or reaches another one.
void restrict_system_calls();

// Counts the files and threads that a program makes, since no resource limit does so for root. The kernel
// holds each such call until `answer` lets it go on or refuses it.
class Rations {
 public:
  // Binds this process too, so that its child need not hand a descriptor back. From now on it must itself
  // make no file and no thread: it would wait for its own answer.
  explicit Rations(const SandboxLimits& limits);

  // Readable when a call waits.
  int descriptor() const { return calls_.number(); }
  void answer();

 private:
  Descriptor calls_;
  size_t files_left_;
  size_t threads_left_;
};

}  // namespace assay
