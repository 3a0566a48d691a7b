#pragma once

#include "reports/drift/log_drift.h"
#include "reports/gate/verdict.h"
#include "reports/html/bulletin.h"

namespace assay {

// "The topic 'refund, order' went from 2.0% to 31.5% of the prompts.", of that which moved most surely.
std::string topic_sentence(const LogDrift& drift);

// drift.json.
Value to_value(const LogDrift& drift);

// With the verdict's checks of drift.
Bulletin bulletin_of(const LogDrift& drift, const Verdict& verdict);

}  // namespace assay
