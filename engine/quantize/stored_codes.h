// Calibrated codes in the cache, a file for each matrix. Only the build that wrote one reads it.
#pragma once

#include <filesystem>

#include "engine/backend/tensor.h"

namespace assay {

// The index is into `kLayerMatrices`.
std::filesystem::path codes_file(const std::filesystem::path& folder, size_t layer, size_t index);

void store_codes(const std::filesystem::path& file, const QuantizedMatrix& matrix);
// Whether it is there and undamaged.
bool holds_codes(const std::filesystem::path& file);
Narrowing stored_narrowing(const std::filesystem::path& file, const MatrixSource& source,
                           const Scheme& scheme);

}  // namespace assay
