#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/run/generation_pass.h"
#include "harness/run/scoring_pass.h"

namespace assay {

// Keeps account of a run's items, from those that an earlier attempt finished to the last record.
class Evaluation {
 public:
  using Sink = std::function<void(std::span<const ItemRecord>)>;

  Evaluation(const std::vector<Suite>& suites, const Cast& cast);

  size_t size() const { return entries_.size(); }

  // Takes over records from an earlier attempt. Returns how many items are now done.
  size_t restore(std::vector<ItemRecord> records);

  // Starts on every item that is not done.
  void submit();

  // Submits if that is still to do, shows progress, and passes new records to the sink as they are made.
  // Returns all the records, in the suites' own order.
  std::vector<ItemRecord> finish(const Sink& sink);

 private:
  void adopt(ItemRecord record);

  const Cast& cast_;
  std::vector<Entry> entries_;
  std::map<std::pair<std::string_view, std::string_view>, Entry*> by_id_;
  bool submitted_ = false;
  size_t pending_ = 0;
  std::optional<ScoringPass> scoring_;
  std::optional<GenerationPass> generation_;
};

}  // namespace assay
