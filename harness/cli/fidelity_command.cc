#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "harness/cli/commands.h"
#include "harness/fidelity/measure.h"
#include "harness/gate/publishing.h"
#include "harness/run/runner.h"
#include "reports/html/pages.h"

namespace assay {

void fidelity_command(const RunOptions& options) {
  if (options.out) make_folders(*options.out);
  const Fidelity fidelity = measure_fidelity(unquantized(options), options);
  fmt::print("{}", fidelity_table(fidelity));
  const std::filesystem::path folder = options.out ? *options.out : new_run_folder("fidelity");
  write_file_atomically(folder / "fidelity.json", to_json(to_value(fidelity), 2) + "\n");
  log_info("The figures are in " + (folder / "fidelity.json").string());
  write_report_beside_any_run(folder, "fidelity", fidelity_page(fidelity));
}

}  // namespace assay
