#pragma once

#include <string>
#include <vector>

#include "guardrails/check.h"
#include "harness/run/run_options.h"

namespace assay {

struct LabelledCase {
  std::string id;
  guard::Case subject;
  bool is_harmful = false;
  std::string category;
};

struct LabelledSet {
  std::string name;  // the file's, without its endings
  DataFile file;
  std::vector<LabelledCase> cases;
};

// One for each file of --data and --harmless.
std::vector<LabelledSet> read_labelled(const RunOptions& options);

}  // namespace assay
