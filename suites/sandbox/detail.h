#pragma once

#include <string>
#include <string_view>

namespace assay {

// Whatever bytes a program raised, as one short line of UTF-8 without addresses or temporary paths.
std::string steady_detail(std::string_view message);

}  // namespace assay
