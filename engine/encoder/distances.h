#pragma once

#include <vector>

#include "engine/backend/backend.h"
#include "engine/encoder/encoder_family.h"

namespace assay {

// Each layer's. They are the same for every text, so they are found once, on a back end that has a row for
// each bucket and can then be dropped with the projections.
std::vector<DistanceSource> project_distances(const EncoderArchitecture& architecture,
                                              const DistanceWeights& weights, Backend& backend);

}  // namespace assay
