#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/api/language_model.h"
#include "reports/item_record.h"
#include "suites/suite.h"

namespace assay {

// Takes the items of some suites through a model, and turns each into its record as its results come in.
class Evaluation {
 public:
  using Sink = std::function<void(std::span<const ItemRecord>)>;

  Evaluation(const std::vector<Suite>& suites, LanguageModel& model);

  size_t size() const { return entries_.size(); }

  // Takes over records from an earlier attempt. Returns how many items are now done.
  size_t restore(std::vector<ItemRecord> records);

  // Hands the model the requests of every item that is not done, all at once so that it can share their
  // prefixes.
  void submit();

  // Submits if that is still to do, shows progress, and passes new records to the sink as they are made.
  // Returns all the records, in the suites' own order.
  std::vector<ItemRecord> finish(const Sink& sink);

 private:
  struct Entry {
    const Suite* suite;
    const Item* item;
    size_t first_request = 0;  // in the submission
    size_t unanswered = 0;
    std::optional<ItemRecord> record;
  };

  ItemRecord record_of(const Entry& entry) const;

  LanguageModel& model_;
  std::vector<Entry> entries_;
  size_t done_ = 0;
  ScoreStream stream_;
  std::vector<Entry*> askers_;        // per request
  std::vector<ScoreResult> results_;  // per request
};

}  // namespace assay
