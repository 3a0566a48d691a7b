#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace assay {

// Draws what Python's `random.Random(seed)` draws. lm-eval picks its shots and its resamples with that.
class PythonRandom {
 public:
  explicit PythonRandom(uint32_t seed);

  // random(): uniform in [0, 1).
  double uniform() {
    const uint64_t high = engine_() >> 5;
    const uint64_t low = engine_() >> 6;
    return static_cast<double>(static_cast<int64_t>(high << 26 | low)) * 0x1p-53;
  }

  // sample(range(population), count), for a population below 2^32.
  std::vector<size_t> sample(size_t population, size_t count);

 private:
  size_t below(size_t limit);

  std::mt19937 engine_;
};

}  // namespace assay
