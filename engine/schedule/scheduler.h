#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/backend/step.h"
#include "engine/schedule/drafter.h"
#include "engine/schedule/sequence.h"

namespace assay {

struct SchedulerLimits {
  size_t batch_tokens = 0;
  size_t cache_tokens = 0;  // at least the longest passage
  size_t idle_tokens = 0;   // how much of the cache may be kept for requests that have not yet come
  size_t long_rope_after = std::numeric_limits<size_t>::max();
  bool keeps_shared_prefixes = false;
  size_t draft_tokens = 0;  // the most for one reply in one step
};

// Of all the tokens that were drafted.
struct DraftTally {
  size_t drafted = 0;
  size_t accepted = 0;
  size_t computed_in_vain = 0;
};

// Turns passages into steps. Jobs are served in the order they came, and each job's prefix tree depth first,
// so the cache need hold little more than one path and still no token is computed twice.
//
// Every passage that is decoding gets a row in each step, and others start as the cache has room. If it fills
// up all the same, the last to have started give way, and are computed again later.
class Scheduler {
 public:
  // Takes an answer, and says whether a passage that is decoding should go on.
  using Listener = std::function<bool(JobId, const Answer&)>;

  // With a drafter, each decoded token is followed by a draft in the same step.
  explicit Scheduler(const SchedulerLimits& limits, std::unique_ptr<Drafter> drafter = nullptr);

  // Returns how many tokens the job adds to the tree.
  size_t add(JobId job, std::span<const Passage> passages);
  void cancel(JobId job);
  // Has the job's one passage, which is held and has stopped, decode after another context. That starts with
  // the same token, and has more than one. Whatever else the two share stays in the cache.
  void resume(JobId job, std::span<const Token> context, size_t to_decode);

  const DraftTally& draft_tally() const { return tally_; }

  bool idle() const { return queue_.empty() && under_way_.empty(); }
  size_t steps_under_way() const { return under_way_.size(); }

  // The next step, which may be planned while earlier ones are computed, and must be run after them. Null if
  // it has to wait for one of those, or if the scheduler is idle.
  std::shared_ptr<const Step> plan();

  // These two are about the oldest step under way.
  const Step& oldest() const { return *under_way_.front().step; }
  // Returns how many tokens were not needed after all, as passages ended early.
  size_t complete(const StepResult& result, const Listener& listener);

 private:
  struct Planned {
    std::shared_ptr<const Step> step;
    std::vector<Sequence*> askers;  // of each target; null once it is not wanted
  };

  bool awaits_a_decoded_token() const;
  void add_drafts();
  void fill_step();
  bool plan_node(PrefixNode& node, const Sequence& sequence);
  bool cache_next_token(PrefixNode& node, const Sequence& sequence);
  void add_target(const Probe& probe, int32_t scored_row);
  int32_t span_of(const PrefixNode& node);
  size_t take_decoded(Sequence& sequence, const Listener& listener);
  size_t disown_targets(const std::function<bool(const Sequence&)>& is_unwanted);
  void extend(Sequence& sequence, Token token);
  void retire(Sequence& sequence);

  SchedulerLimits limits_;
  PrefixTree tree_;
  std::unique_ptr<Drafter> drafter_;
  DraftTally tally_;
  uint64_t requests_ = 0;
  uint64_t sequences_ = 0;
  std::list<Sequence> queue_;
  std::deque<Planned> under_way_;

  // The step being planned.
  Step step_;
  std::vector<Sequence*> askers_;
  std::unordered_map<const PrefixNode*, int32_t> spans_;
};

}  // namespace assay
