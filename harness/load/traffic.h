#pragma once

#include <vector>

#include "harness/load/callers.h"
#include "harness/load/responder.h"
#include "reports/load/point.h"

namespace assay {

// When each request of a load with a rate is due, in seconds from the first. `first` is its number.
std::vector<double> arrival_times(const Load& load, size_t first);

// Sends the load's requests, numbered from `first`, and waits for them all.
std::vector<RequestTiming> send_requests(const Load& load, size_t first, Responder& responder,
                                         Callers& callers, const std::string& progress_label);

}  // namespace assay
