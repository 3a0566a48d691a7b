#pragma once

#include <string>
#include <vector>

namespace assay {

// From now on this process may open only what lies under `readable`, the harmless devices, and `writable`.
void restrict_files(const std::vector<std::string>& readable, const std::string& writable);

}  // namespace assay
