#pragma once

#include <cstdint>
#include <limits>
#include <list>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/backend/step.h"
#include "engine/schedule/passage.h"
#include "engine/schedule/prefix_tree.h"

namespace assay {

using JobId = uint64_t;

// A passage on its way through the scheduler.
struct Sequence {
  JobId job = 0;
  size_t passage = 0;  // its index in the job
  PrefixNode* leaf = nullptr;
  bool long_rope = false;
  size_t unanswered = 0;  // probes
  PassageScore score;
  std::list<Sequence>::iterator queue_entry;
};

struct SchedulerLimits {
  size_t batch_tokens = 0;
  size_t cache_tokens = 0;  // at least the longest passage
  size_t idle_tokens = 0;   // how much of the cache may be kept for requests that have not yet come
  size_t long_rope_after = std::numeric_limits<size_t>::max();
};

// Turns passages into steps. Jobs are served in the order they came, and each job's prefix tree depth first,
// so the cache need hold little more than one path and still no token is computed twice.
class Scheduler {
 public:
  struct Finished {
    JobId job;
    size_t passage;
    PassageScore score;
  };

  explicit Scheduler(const SchedulerLimits& limits);

  // These two may be called at any time but between `plan` and `complete`.
  // Returns how many tokens the job adds to the tree.
  size_t add(JobId job, std::span<const Passage> passages);
  void cancel(JobId job);

  bool idle() const { return queue_.empty(); }

  // The next step; unless the scheduler is idle, it has at least one row.
  const Step& plan();
  std::vector<Finished> complete(const StepResult& result);

 private:
  void fill_step();
  bool plan_node(PrefixNode& node, bool long_rope);
  int32_t span_of(const PrefixNode& node);
  void retire(Sequence& sequence);

  SchedulerLimits limits_;
  PrefixTree tree_;
  std::list<Sequence> queue_;

  Step step_;
  std::vector<Sequence*> askers_;  // of each target in the step
  std::unordered_map<const PrefixNode*, int32_t> spans_;
};

}  // namespace assay
