#pragma once

#include <string>
#include <vector>

#include "reports/review/ratings.h"

namespace assay {

// Rows may have been sorted or deleted, and columns added. A rater goes by the name in the column `rater`, or
// else by the file's.
std::vector<Rater> read_filled_sheets(const std::vector<std::string>& files, const SheetKey& key);

}  // namespace assay
