#pragma once

#include <string>

#include "reports/load/bench.h"

// The terms on which two sides' timings are compared.
namespace assay {

// How many runs of requests a load is cut into, to be measured in alternation and to show its noise.
size_t blocks_of(const Load& load);

// Whether the same is asked at the same pace, however often.
bool is_same_traffic(const Load& one, const Load& other);

// A sentence, or nothing. It takes the start of a result file, as a `Bench` has it.
std::string why_hardware_differs(const Value& baseline, const Value& candidate);

}  // namespace assay
