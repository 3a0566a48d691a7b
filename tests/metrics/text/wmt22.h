#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

inline std::vector<std::string> wmt22_segments(const std::string& name) {
  std::vector<std::string> lines =
      split(read_file(shared_path("data/wmt22/generaltest2022.de-en." + name + ".en")), '\n');
  lines.pop_back();  // what follows the last line's end
  return lines;
}

// The summed counts of the system Online-A against the named references.
std::vector<double> wmt22_counts(const std::vector<std::string>& names, auto count) {
  const std::vector<std::string> outputs = wmt22_segments("hyp.Online-A");
  std::vector<std::vector<std::string>> references(outputs.size());
  for (const std::string& name : names) {
    const std::vector<std::string> segments = wmt22_segments("ref." + name);
    for (size_t i = 0; i < outputs.size(); ++i) references[i].push_back(segments.at(i));
  }
  std::vector<double> sums;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::vector<double> counts = count(outputs[i], references[i]);
    sums.resize(counts.size());
    std::ranges::transform(sums, counts, sums.begin(), std::plus());
  }
  return sums;
}

}  // namespace assay::testing
