#pragma once

#include <string>
#include <string_view>

namespace assay {

bool is_gzip(std::string_view bytes);

// The content of every member, joined. Damage is an error in `file`.
std::string gunzip(std::string_view bytes, const std::string& file);

}  // namespace assay
