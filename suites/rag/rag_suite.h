#pragma once

#include <filesystem>

#include "suites/rag/grader.h"
#include "suites/suite.h"

namespace assay {

// A file of questions, passages and answers as a suite whose outputs are given. It is called `rag` whatever
// the file is called, so that two systems' runs pair. `qrels` may be empty. Of the options it takes the limit
// and the columns to slice by.
Suite load_rag_suite(const std::filesystem::path& file, const std::filesystem::path& qrels,
                     const RagSettings& settings, const SuiteOptions& options);

}  // namespace assay
