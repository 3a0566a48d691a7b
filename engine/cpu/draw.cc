#include "engine/cpu/draw.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace assay::cpu {
namespace {

// The least weight that top-k and top-p keep. Tokens that tie with it are all kept.
float least_kept(const Draw& draw, std::span<const float> weights) {
  if (draw.top_k == 0 && draw.top_p == 1) return 0;
  std::vector<float> kept(weights.begin(), weights.end());
  float least = 0;
  if (draw.top_k > 0 && draw.top_k < std::ssize(kept)) {
    std::ranges::nth_element(kept, kept.begin() + draw.top_k - 1, std::greater());
    least = kept[draw.top_k - 1];
    std::erase_if(kept, [&](float weight) { return weight < least; });
  }
  if (draw.top_p == 1) return least;

  const double total = std::accumulate(kept.begin(), kept.end(), 0.0);
  // Those below this are too light to reach top-p's border all together, so they need no sorting.
  const double light = (1 - draw.top_p) * total / static_cast<double>(kept.size());
  std::erase_if(kept, [&](float weight) { return weight < light; });
  std::ranges::sort(kept, std::greater());
  double mass = 0;
  for (const float weight : kept) {
    least = weight;
    mass += weight;
    if (mass >= draw.top_p * total) break;
  }
  return least;
}

}  // namespace

Token draw_token(const Draw& draw, std::span<float> logits) {
  const float largest = std::ranges::max(logits);
  for (float& logit : logits) {
    logit = std::exp((logit - largest) / draw.temperature);
    if (std::isnan(logit)) return 0;  // the caller learns of it from the row's softmax
  }
  const std::span<const float> weights = logits;
  const float least = least_kept(draw, weights);
  Token winner = 0;
  float best = 0;
  for (Token token = 0; token < std::ssize(weights); ++token) {
    if (weights[token] < least) continue;
    const float speed = weights[token] / -std::log1p(-uniform_for(draw.key, token));
    if (speed <= best) continue;
    best = speed;
    winner = token;
  }
  return winner;
}

}  // namespace assay::cpu
