#include "engine/model/random_weights.h"

namespace assay {

TensorView RandomWeights::tensor(const std::string& /*name*/, const std::vector<size_t>& shape) {
  const size_t columns = shape.size() == 2 ? shape[1] : 1;
  // Matrices get sizes from 2^-8 to 2^-4, as trained ones have. Vectors are mostly norms' scales, and get up
  // to 1.
  const uint64_t least_exponent = shape.size() == 2 ? 127 - 8 : 127 - 4;
  std::vector<uint16_t>& pool = pools_.emplace_back(shape[0] + columns);
  for (uint16_t& bits : pool) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;  // Knuth's
    const uint64_t random = state_ >> 54;
    bits = static_cast<uint16_t>((random & 0x200) << 6 | ((least_exponent << 7) + (random & 0x1FF)));
  }
  return {reinterpret_cast<const std::byte*>(pool.data()), Element::bf16, shape[0], columns, 1, 1};
}

}  // namespace assay
