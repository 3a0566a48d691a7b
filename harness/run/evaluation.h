#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/run/generation_pass.h"
#include "harness/run/scoring_pass.h"

namespace assay {

// Keeps account of a run's items, and takes any of them through the cast.
class Evaluation {
 public:
  using Sink = std::function<void(std::span<ItemRecord>)>;  // it may amend them

  Evaluation(const std::vector<Suite>& suites, const Cast& cast);

  std::vector<const Entry*> entries() const;  // in the suites' own order
  const Entry& entry_of(const ItemRecord& record) const;

  // Takes over records from an earlier attempt. Returns how many items are now done.
  size_t restore(std::vector<ItemRecord> records);

  // Starts on those of them that are not done.
  void submit(std::span<const Entry* const> entries);
  // Waits for those, and passes their records to the sink as they are made.
  void await(const Sink& sink, bool shows_progress);

 private:
  void adopt(ItemRecord record);

  const Cast& cast_;
  std::vector<Entry> entries_;
  std::map<std::pair<std::string_view, std::string_view>, Entry*> by_id_;

  size_t pending_ = 0;
  std::optional<ScoringPass> scoring_;
  std::optional<GenerationPass> generation_;
};

}  // namespace assay
