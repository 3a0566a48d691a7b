#pragma once

namespace assay {

constexpr const char* version() { return ASSAY_VERSION; }

}  // namespace assay
