#pragma once

#include <cstdint>
#include <deque>

#include "engine/model/tensor_store.h"

namespace assay {

// Makes up whatever is asked for, the same each time: bf16 numbers that are exact in fp16 too. A matrix's
// rows overlap in memory, so 70 billion weights take a few megabytes until a back end copies them.
class RandomWeights final : public TensorStore {
 public:
  bool has(const std::string& /*name*/) const override { return false; }
  TensorView tensor(const std::string& name, const std::vector<size_t>& shape) override;

 private:
  std::deque<std::vector<uint16_t>> pools_;
  uint64_t state_ = 1;
};

}  // namespace assay
