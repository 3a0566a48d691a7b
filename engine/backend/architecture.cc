#include "engine/backend/architecture.h"

#include <cmath>

namespace assay {

void Rope::turn_at(size_t position, bool is_long, std::span<float> turn) const {
  const std::vector<float>& chosen = is_long ? long_frequencies : frequencies;
  for (size_t i = 0; i < chosen.size(); ++i) {
    // Rounded to a float as transformers rounds it. Far into a long window, that rounding shows in the
    // scores.
    const double angle = static_cast<float>(position) * chosen[i];
    turn[i] = static_cast<float>(std::cos(angle)) * magnitude;
    turn[chosen.size() + i] = static_cast<float>(std::sin(angle)) * magnitude;
  }
}

}  // namespace assay
