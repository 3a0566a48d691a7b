#pragma once

#include <string>
#include <vector>

#include "reports/sweep/sweep_output.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

struct MadeUpCell {
  std::string precision;
  double ms_per_token = 10;  // for one stream, under the load "chat"; under "batch", four go as fast
  size_t wrong = 0;          // of 400 items of the suite "s"
  size_t tp = 1;
  size_t devices = 1;
  std::optional<double> price_per_hour;
  bool native_speed = true;
  std::string processor = "Abacus";
  std::string skipped;  // the reason, if it is
  std::vector<double> layers;
};

// Requests of 100 tokens, the first of which takes as long as each other.
Bench made_up_bench(const MadeUpCell& cell);
// Two windows, whose divergences are 0.01 and 0.03.
Fidelity made_up_fidelity(const MadeUpCell& cell);

// Writes the cells' folders and a sweep.json. `checks` is a policy's list of them, as YAML.
Sweep write_sweep(const std::filesystem::path& folder, const std::vector<MadeUpCell>& cells,
                  const std::string& checks = "");

}  // namespace assay::testing
