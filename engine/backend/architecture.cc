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

AttentionRule Architecture::rule_of(size_t layer) const {
  AttentionRule rule = scores;
  if (scale_by_depth) rule.scale /= static_cast<float>(layer + 1);
  if (type_of(layer) == LayerType::sliding) rule.window = sliding_window;
  return rule;
}

std::vector<Rope> Architecture::ropes() const {
  std::vector<Rope> all;
  if (rope) all.push_back(*rope);
  if (sliding_rope) all.push_back(*sliding_rope);
  return all;
}

std::vector<float> Architecture::scales_of(const NormSource& source, size_t length) const {
  std::vector<float> scales(length);
  for (size_t i = 0; i < source.scale.rows; ++i) scales[i] = norm_offset + source.scale.at(i);
  return scales;
}

float Architecture::embedding_scale_in(Element precision) const {
  return precision == Element::f32 ? embedding_scale : widen(narrow(embedding_scale, precision), precision);
}

}  // namespace assay
