#pragma once

#include "engine/backend/tensor.h"

namespace assay {

// What a row of weights must become for its product with a staged row to stay the same.
Staging for_weights(Staging staging);

// Each weight takes its nearest code, on a grid that just spans its row or group.
QuantizedMatrix round_to_nearest(const MatrixSource& source, const Scheme& scheme, const Staging& staging,
                                 ThreadPool& pool);

// The promise of that, for a whole matrix. It holds views of the source's weights.
Narrowing nearest_narrowing(const MatrixSource& source, const Scheme& scheme, const Staging& staging);

// Rounds one int4 group afresh, to a grid that spans this share of its range.
void round_group(const float* weights, float share, size_t output, size_t group, QuantizedMatrix& matrix);

// On the grid that the matrix already has there.
uint8_t nearest_code(const QuantizedMatrix& matrix, size_t output, size_t input, float weight);

}  // namespace assay
