#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/cli/options.h"

// Flags, as a policy or the command line gives them, kept to be applied in the right order.
namespace assay {

using Settings = std::vector<Field>;

// A field that no document holds, with errors at that place.
Field setting_at(const Place& place, const std::string& key, Value value);

// A path in a policy is looked for beside the policy, and then in the working directory. Any other text, such
// as a model's id, comes back as it is.
std::string found_from(const std::filesystem::path& folder, const Field& path);
// The setting, with its path found so if its flag takes one.
Field with_path_found(const std::filesystem::path& folder, const Field& setting);

void apply_all(const Settings& settings, RunOptions& options);

}  // namespace assay
