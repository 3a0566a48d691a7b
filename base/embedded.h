#pragma once

#include <span>
#include <string_view>

namespace assay {

// A file compiled into the program by CMake's `assay_embed`.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

}  // namespace assay
