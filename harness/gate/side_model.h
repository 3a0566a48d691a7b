#pragma once

#include <filesystem>
#include <optional>

#include "harness/gate/plan.h"

namespace assay {

// The model that a side names, or else the checkpoint that its run was made with, if that is still the same.
// Nothing if there is neither: a server is not called on the word of a file.
std::optional<RunOptions> model_of(const Side& side);

// Readies a folder for measurements of what the manifest describes, and drops those files from it that were
// measured of anything else.
void claim_folder(const std::filesystem::path& folder, const Value& manifest,
                  std::initializer_list<const char*> files);

// The start of a result file, less the time of day.
Value for_manifest(Value::Map description);

}  // namespace assay
