#pragma once

#include <optional>
#include <string>

#include "suites/sandbox/warden/orders.h"

namespace assay {

// What was seen of a program, from its start to its end.
struct Sighting {
  bool started = false;    // the runner got as far as the program
  bool completed = false;  // it gave back the secret
  bool overdue = false;    // the wall clock ran out
  int status = 0;          // as wait gives it
  double cpu_seconds = 0;
  size_t output_bytes = 0;
  std::string last_output;
  std::string last_report;  // the channel's last line, which the program can write too
};

// Runs the command until it ends or passes a limit, and leaves no process or file of it. Gives nothing if
// assay has died meanwhile.
std::optional<Sighting> watch(const Orders& orders);

}  // namespace assay
