#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "suites/data/table.h"

namespace assay {

class PythonRandom;

struct ShotPolicy {
  size_t count = 0;
  bool fixed = false;  // --shots does not apply
  bool random = true;  // else the first rows serve every item
  // Draw one more than is needed, in case the item itself is among them. lm-eval does so for some tasks and
  // not for others, and every later draw depends on it.
  bool draw_spare = true;
};

// Picks each item's shots as lm-eval does. The draws form one stream, so ask for every item, in order.
class ShotPicker {
 public:
  ShotPicker(const ShotPolicy& policy, const Table& pool, uint32_t seed);
  ~ShotPicker();

  // Indices into the pool. Never a row equal to the item: that would give its answer away.
  std::vector<size_t> pick(const Value& item);

 private:
  ShotPolicy policy_;
  const Table& pool_;
  std::unique_ptr<PythonRandom> random_;
};

}  // namespace assay
