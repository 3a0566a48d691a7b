#pragma once

#include <optional>
#include <string>

#include "base/value.h"

namespace assay {

// The `assay run` that repeats a run, from its run.json, quoted for bash or zsh. There is none for a run that
// another program made, or that does not name its model and its suites.
std::optional<std::string> run_command(const Value& description);

// The `assay fidelity` that repeats a measurement, from its fidelity.json.
std::string fidelity_command_line(const Value& file);

}  // namespace assay
