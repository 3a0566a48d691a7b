#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace assay {

// SHA-256, in lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const std::filesystem::path& path);

// HMAC with SHA-256, likewise.
std::string keyed_sha256(std::string_view key, std::string_view bytes);

std::string to_base64(std::string_view bytes);

}  // namespace assay
