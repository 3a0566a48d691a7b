#pragma once

#include <string>
#include <vector>

#include "reports/run/run.h"

namespace assay {

// Something that was not the same in two runs, such as "model" or "precision". Both sides are short text.
struct Change {
  std::string what;
  std::string baseline;
  std::string candidate;
  bool is_noise = false;  // it changes last bits, so some flips may not be the model's doing
};

// All that may differ between runs that are compared.
std::vector<Change> changes_between(const Run& baseline, const Run& candidate);

// What may not, in a suite that both have: its shots, scorers and judge.
std::vector<Change> obstacles_between(const Run& baseline, const Run& candidate, const std::string& suite);

// Safe in a log.
std::string to_string(const Change& change);

}  // namespace assay
