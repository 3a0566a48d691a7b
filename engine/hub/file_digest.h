#pragma once

#include <filesystem>
#include <string>

namespace assay {

// The file's SHA-256. A large file is read once: its digest is kept in the cache folder until it changes.
std::string remembered_sha256(const std::filesystem::path& file);

}  // namespace assay
