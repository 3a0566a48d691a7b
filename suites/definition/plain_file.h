#pragma once

#include <filesystem>

#include "suites/definition/definition.h"

namespace assay {

// Its rows are put in one form, and keep what the file had under this name.
constexpr std::string_view kOtherColumns = "file_row";

// The suite that a multiple-choice data file stands for, with no YAML. Its columns, in any case, are
// `question`, `answer`, and either `choices` or `A`, `B` and so on; `id`, `category` and `subject` are used
// if they are there.
SuiteDefinition suite_of_plain_file(const std::filesystem::path& path);

}  // namespace assay
