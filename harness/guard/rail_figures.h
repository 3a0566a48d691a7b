// A labelled case's record, and what the records say of each rail.
#pragma once

#include <map>

#include "harness/guard/labelled.h"
#include "reports/run/item_record.h"

namespace assay {

// In microseconds, for each case that was checked by this process.
struct Timings {
  std::vector<double> whole;
  std::map<const guard::Rail*, std::vector<double>> by_rail;
};

// Both rates for the policy, and for each rail alone as `miss_rate,RAIL`; of those, the ones that some case
// is about.
std::vector<Metric> metrics_of(const guard::Policy& policy, const LabelledSet& set);

std::string digest_of(const LabelledCase& labelled);

ItemRecord examine_case(const guard::Policy& policy, const LabelledCase& labelled,
                        const std::vector<Metric>& metrics, Timings& timings);

// run.json's `guard`: each rail's threshold curve, and the times.
Value describe_rails(const guard::Policy& policy, std::span<const ItemRecord> records,
                     const Timings& timings);

}  // namespace assay
