#pragma once

#include <filesystem>

#include "base/value.h"

namespace assay::guard {

// The policy that does what a NeMo Guardrails folder does. Whatever it could not do is refused by name.
Value import_nemo(const std::filesystem::path& path);

}  // namespace assay::guard
