#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "engine/schedule/passage.h"
#include "engine/schedule/prefix_tree.h"

namespace assay {

using JobId = uint64_t;

// A passage on its way through the scheduler.
struct Sequence {
  JobId job = 0;
  Answer answer;
  PrefixNode* leaf = nullptr;
  uint64_t request = 0;
  uint64_t number = 0;  // no other has it
  bool long_rope = false;
  size_t unplanned = 0;  // probes
  size_t unanswered = 0;
  size_t to_decode = 0;
  Sampling sampling;
  uint64_t key = 0;
  bool answers_each_token = false;
  bool is_held = false;
  bool awaits_draft = false;
  std::vector<Token> draft;  // its last tokens, which the model has yet to choose
  std::list<Sequence>::iterator queue_entry;

  size_t length() const { return static_cast<size_t>(leaf->end_position()); }

  // Leaves a probe for each of the targets, which follow its last tokens one for one.
  void place_probes(std::span<const Token> targets);
  // Takes back those that are not yet planned.
  void remove_probes();
};

// Depth first, with branches in the order that they arrived, so that results come roughly as they were asked
// for.
std::vector<Sequence*> depth_first(std::list<Sequence>& sequences);

}  // namespace assay
