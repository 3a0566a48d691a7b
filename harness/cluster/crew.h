// The processes that share one run. Only rank 0 touches its folder, so no shared disk is needed.
//   each other: its manifest    rank 0, to the head of each team: which items are its
//   a head: its records as they are made, with its account of work
#pragma once

#include <map>

#include "harness/cluster/post.h"
#include "harness/run/evaluation.h"

namespace assay {

// The others, as rank 0 sees them.
class Crew {
 public:
  Crew(Post& post, size_t team_size) : post_(post), team_size_(team_size) {}

  size_t processes() const { return post_.size(); }

  // Throws unless each would compute the same bits.
  void expect_same(const Value& model_manifest, const Value& run_manifest);
  // Starts all, this process too, on the items that are not done.
  void share(Evaluation& evaluation);

  // The others', as of their latest records.
  Work work() const;

 private:
  std::vector<ItemRecord> take(std::chrono::milliseconds patience);

  Post& post_;
  size_t team_size_;
  std::map<size_t, Work> work_;
};

// The head of any other team: does its share of the items.
void work_in_crew(Post& post, const RunOptions& options, const std::vector<Suite>& suites);

// The rest of a team: computes its rank of the model.
void work_in_team(Post& post, const RunOptions& options);

}  // namespace assay
