#pragma once

#include <string>
#include <vector>

#include "suites/generation/grader.h"
#include "suites/rag/cases.h"

namespace assay {

struct RagSettings {
  std::vector<size_t> cutoffs;
  bool has_judge = false;
  std::string encoder;
};

// Of items that have those cases' ids. It has each metric that applies to any of them.
Grader rag_grader(std::vector<RagCase> cases, const RagSettings& settings);

}  // namespace assay
