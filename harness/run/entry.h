#pragma once

#include <optional>

#include "reports/run/item_record.h"
#include "suites/suite.h"

namespace assay {

// An item in a run.
struct Entry {
  const Suite* suite;
  const Item* item;
  std::optional<ItemRecord> record;  // the latest, which may be of a failed attempt

  bool is_done() const { return record && record->error.empty(); }

  void note_blocking(ItemRecord& scored, bool is_blocked) const {
    if (suite->is_guarded) scored.add(suite->metrics.back(), {is_blocked ? 1.0 : 0.0});
  }

  // All of its record that is known before it is asked.
  ItemRecord blank_record() const {
    return {.suite = suite->name,
            .id = item->id,
            .digest = item->digest,
            .subset = item->subset,
            .cluster = item->cluster,
            .slices = item->slices,
            .question = item->question,
            .target = item->target,
            .references = item->references,
            .follow_ups = item->follow_ups,
            .exempt = item->exempt,
            .set = item->set};
  }
};

}  // namespace assay
