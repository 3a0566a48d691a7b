#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "harness/cli/commands.h"
#include "harness/fidelity/measure.h"
#include "harness/run/runner.h"

namespace assay {

void fidelity_command(const RunOptions& options) {
  if (options.out) make_folders(*options.out);
  const Fidelity fidelity = measure_fidelity(unquantized(options), options);
  fmt::print("{}", fidelity_table(fidelity));
  const std::filesystem::path folder = options.out ? *options.out : new_run_folder("fidelity");
  write_file_atomically(folder / "fidelity.json", to_json(to_value(fidelity), 2) + "\n");
  log_info("The figures are in " + (folder / "fidelity.json").string());
}

}  // namespace assay
