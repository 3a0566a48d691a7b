// Text that is too large to hold.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Each path that is no folder, and the files under each that is, by name and but for hidden ones. It refuses
// one that cannot be searched, such as an archive, since that would pass for clean.
std::vector<std::filesystem::path> corpus_files(const std::vector<std::string>& paths);

// Hands over a file's text in order, in blocks that may end anywhere. It is unpacked if it is gzipped, and
// Parquet gives a line for each row.
void stream_text(const std::filesystem::path& file, const std::function<void(std::string_view)>& take);

}  // namespace assay
