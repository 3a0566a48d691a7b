// What the program sees of the MPI module. It needs none of MPI's headers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace assay {

struct Letter {
  size_t peer = 0;  // whom it is for, or from
  int tag = 0;
  std::string bytes;
};

// All the processes of a job. Any thread may use it, but only one at a time. No call waits for a peer, except
// the destructor. If MPI fails, it ends the job itself.
class MpiWorld {
 public:
  virtual ~MpiWorld() = default;

  virtual size_t rank() const = 0;
  virtual size_t size() const = 0;

  // A peer gets its letters in the order that they were sent.
  virtual void send(Letter letter) = 0;
  // Moves the letters on, and returns the next that has arrived.
  virtual std::optional<Letter> poll() = 0;
  // Whether any is on its way out or in.
  virtual bool is_busy() const = 0;

  // Ends every process.
  virtual void abort(int exit_code) = 0;
};

}  // namespace assay

// Once in a process. The caller owns the result, which is null if this MPI cannot bear threads.
extern "C" assay::MpiWorld* assay_join_mpi();
