#pragma once

#include <functional>

#include "base/value.h"

namespace assay {

// Does the work in a forked process, which dies with this one and is the first to go if memory runs out.
// What it throws is thrown here, and its death is a run's failure.
//
// This process must have one thread and must not have touched a GPU. Its memory counts towards the other's
// peak.
Value run_isolated(const std::function<Value()>& work);

}  // namespace assay
