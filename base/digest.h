#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace assay {

// SHA-256, in lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const std::filesystem::path& path);

}  // namespace assay
