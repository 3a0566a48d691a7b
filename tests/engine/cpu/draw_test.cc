#include "engine/cpu/draw.h"

#include <gtest/gtest.h>

#include <cmath>

#include "engine/cpu/slow_twins.h"

namespace assay::testing {
namespace {

TEST(Draw, GivesEachTokenItsChanceUnderTemperatureThenTopKThenTopP) {
  constexpr int kDraws = 20'000;
  const std::vector<float> logits = {0.5, 2, -1, 1.5, 0.5, -30, 1, 0};
  for (Draw draw : {Draw{},
                    {.temperature = 0.4F},
                    {.top_k = 1},
                    {.top_k = 4},
                    {.top_k = 99},
                    {.top_p = 0.7F},
                    {.temperature = 2, .top_k = 3, .top_p = 0.7F},
                    {.top_p = 1e-6F}}) {
    std::vector<int> counts(logits.size());
    for (int i = 0; i < kDraws; ++i) {
      std::vector<float> copy = logits;
      draw.key = subkey(7, i);
      ++counts.at(cpu::draw_token(draw, copy));
    }
    const cpu::slow::Doubles chances = cpu::slow::chances(draw, logits);
    for (size_t token = 0; token < logits.size(); ++token) {
      const double expected = kDraws * chances[token];
      EXPECT_NEAR(counts[token], expected, 4 * std::sqrt(expected * (1 - chances[token])))
          << "token " << token << " at " << draw.temperature << ", " << draw.top_k << ", " << draw.top_p;
    }
  }
}

}  // namespace
}  // namespace assay::testing
