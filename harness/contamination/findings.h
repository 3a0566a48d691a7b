#pragma once

#include <filesystem>
#include <vector>

#include "harness/run/check_options.h"
#include "reports/html/bulletin.h"
#include "suites/contamination/search.h"
#include "suites/suite.h"

namespace assay {

// All that a search for some suites' items has come to.
struct ContaminationFindings {
  ContaminationOptions options;
  std::vector<std::filesystem::path> files;
  std::vector<Suite> suites;
  std::vector<Needle> needles;  // of each suite's items in turn, as in the search
  Search search;
};

// contamination.json.
Value to_value(const ContaminationFindings& findings);

Bulletin bulletin_of(const ContaminationFindings& findings, bool with_text);

}  // namespace assay
