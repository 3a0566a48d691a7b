// Options of the commands that check data, and ask no model for answers.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace assay {

struct ContaminationOptions {
  std::vector<std::string> corpus;
  size_t ngram = 13;  // words
  double least_overlap = 0.5;
  std::string findings;  // an earlier search's, for a report
};

struct RagOptions {
  std::vector<size_t> cutoffs = {1, 3, 5, 10};
  std::string qrels;
};

struct ReviewOptions {
  std::vector<std::string> scale;
  std::vector<std::string> criteria;
  std::string key;
  std::string metric;  // what raters are compared with, in place of the judge
};

struct DriftOptions {
  std::string baseline;  // logs
  std::string candidate;
  // Of all the tests together. Drift is looked for day after day, so this is below the usual 0.05.
  double false_alarms = 0.01;
};

}  // namespace assay
