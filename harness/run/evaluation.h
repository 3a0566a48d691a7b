#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "base/log.h"
#include "harness/run/generation_pass.h"
#include "harness/run/scoring_pass.h"
#include "reports/run/shards.h"

namespace assay {

// Keeps account of a run's items, and takes any of them through the cast.
class Evaluation {
 public:
  using Sink = std::function<void(std::span<ItemRecord>)>;  // it may amend them
  using Source = std::function<std::vector<ItemRecord>(std::chrono::milliseconds patience)>;

  // With a shard, it knows only that part of the items.
  Evaluation(const std::vector<Suite>& suites, const Cast& cast, const std::optional<RunShard>& shard);

  std::vector<const Entry*> entries() const;  // in the suites' own order
  const Entry& entry_of(const ItemRecord& record) const;

  // Takes over records from an earlier attempt. Returns how many items are now done.
  size_t restore(std::vector<ItemRecord> records);

  // Starts on those of them that are not done.
  void submit(std::span<const Entry* const> entries);
  // Also expects that many records, which others are making.
  void expect(size_t count, Source source);
  // Waits for those, and passes their records to the sink as they are made.
  void await(const Sink& sink, bool shows_progress);

 private:
  void keep_only(const RunShard& shard);
  void adopt(ItemRecord record);
  void show(ProgressLine& progress, size_t asked) const;

  const Cast& cast_;
  std::vector<Entry> entries_;
  std::map<std::pair<std::string_view, std::string_view>, Entry*> by_id_;

  size_t pending_ = 0;
  std::optional<ScoringPass> scoring_;
  std::optional<GenerationPass> generation_;
  Source others_;
};

}  // namespace assay
