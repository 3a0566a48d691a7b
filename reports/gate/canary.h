#pragma once

#include <map>
#include <span>
#include <vector>

#include "metrics/paired/bet.h"
#include "reports/gate/verdict.h"

namespace assay {

// Steers a candidate's run: it hands out items in a shuffled order, wave by wave, and stops once the policy's
// checks are decided.
class Canary {
 public:
  // A check that can stop early: one margin on the mean of bounded scores.
  struct Watch {
    Metric metric;
    bool is_floor;
    Bet bet;
    bool has_gaps = false;  // an item had no score, so the whole run is needed to count such items

    Decision decision() const;
    Interval bounds() const;  // of the delta
  };

  // `planned` is the candidate's run before any item has a score. All three must outlive this.
  Canary(const Policy& policy, const Run& baseline, const Run& planned, uint32_t seed);

  // The planned items to evaluate next; none once it is over.
  std::vector<const ItemRecord*> next_wave();
  // Their records, in that order.
  void add(std::span<const ItemRecord> wave);

  const Watch* watch_of(const Check& check) const;  // null if it cannot stop early
  bool has_finished(const std::string& suite) const;
  CanaryAccount account() const { return account_; }

  // Without the items that were planned but not reached, so that they do not count as removed.
  Run trim(Run baseline) const;

 private:
  struct Lane {
    std::string suite;
    std::vector<const Check*> checks;
    std::vector<std::vector<ItemPair>> clusters;  // shuffled; without clusters, an item each
    size_t sent = 0;
    size_t taken = 0;
  };

  void add_lane(const SuiteRun& baseline, const SuiteRun& planned);
  void take(const Lane& lane, const std::vector<ItemPair>& cluster);
  bool is_open(const Lane& lane) const;
  bool is_watched(const Lane& lane) const;

  const Policy& policy_;
  CanaryAccount account_;
  std::vector<Lane> lanes_;
  std::map<const Check*, Watch> watches_;
};

}  // namespace assay
