#pragma once

#include <sys/types.h>

#include <string>

#include "base/process/descriptor.h"
#include "suites/sandbox/warden/orders.h"

namespace assay {

// Starts the command in `folder`, confined as ordered, as the leader of a process group. It keeps this
// process's standard input, prints to `output`, and has `channel` as descriptor 3. If it cannot be confined,
// it prints why and exits.
pid_t start_confined(const Orders& orders, const std::string& folder, Descriptor output, Descriptor channel);

}  // namespace assay
