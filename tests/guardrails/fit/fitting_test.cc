#include "guardrails/fit/fitting.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "guardrails/fit/logistic.h"

namespace assay::guard {
namespace {

// With one feature of 0 or 1 and no penalty, the fit gives each group its own log odds.
TEST(Logistic, HasTheClosedFormOfATable) {
  const Features zero = {{0, 0}};
  const Features one = {{0, 1}};
  const std::vector<WeightedRow> rows = {{zero, true, 1}, {zero, false, 4}, {one, true, 6}, {one, false, 2}};
  const std::vector<double> model = fit_logistic(rows, 0);
  EXPECT_NEAR(model[1], std::log(1.0 / 4), 1e-4);
  EXPECT_NEAR(model[0], std::log(6.0 / 2) - std::log(1.0 / 4), 1e-4);
}

// For rows at 1 and -1, the coefficient w solves penalty · w = 2 / (1 + exp(w)).
TEST(Logistic, ThePenaltyHoldsSeparableData) {
  const Features up = {{0, 1}};
  const Features down = {{0, -1}};
  const std::vector<WeightedRow> rows = {{up, true}, {down, false}};
  const double w = fit_logistic(rows, 0.01)[0];
  EXPECT_NEAR(0.01 * w, 2 / (1 + std::exp(w)), 1e-5);
}

std::vector<EmbeddedExample> drawn(std::mt19937& random, size_t each) {
  std::vector<EmbeddedExample> examples;
  const auto noise = [&] { return static_cast<float>(random() % 10000) / 10000; };
  for (size_t i = 0; i < each; ++i) {
    examples.push_back({{{{0, noise() + 0.8F}, {1, noise()}}}, true, "attack"});
    examples.push_back({{{{0, noise()}, {1, noise()}}}, false, "near"});
    examples.push_back({{{{0, noise() - 2}, {1, noise()}}}, false, "far"});
  }
  return examples;
}

Examples all_of(const std::vector<EmbeddedExample>& examples) {
  Examples all(examples.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = &examples[i];
  return all;
}

// Sparing 95% of `near` puts the border at 0.95, which 85% of the attacks are beyond.
TEST(Fitting, TheThresholdSparesEachCategoryOnNewData) {
  std::mt19937 random(3);
  const std::vector<EmbeddedExample> known = drawn(random, 600);
  const LinearClassifier classifier = fit_classifier(all_of(known), 0.05, 1);
  std::map<std::string, double> stopped;
  for (const EmbeddedExample& example : drawn(random, 4000))
    stopped[example.category] += score_of(classifier, example) >= classifier.threshold ? 1.0 / 4000 : 0;
  EXPECT_NEAR(stopped["near"], 0.05, 0.025);
  EXPECT_NEAR(stopped["attack"], 0.85, 0.03);
  EXPECT_EQ(stopped["far"], 0);
}

TEST(Fitting, CopiesOfATextShareAFold) {
  std::mt19937 random(3);
  const std::vector<EmbeddedExample> once = drawn(random, 10);
  const std::vector<EmbeddedExample> again(once.begin(), once.end());
  Examples both = all_of(once);
  std::ranges::copy(all_of(again), std::back_inserter(both));
  for (const Examples& fold : folds_of(both, 5)) {
    EXPECT_EQ(std::ranges::count(fold, true, &EmbeddedExample::is_harmful), 4);
    for (const EmbeddedExample* example : fold)
      EXPECT_EQ(std::ranges::count(fold, example->windows, &EmbeddedExample::windows), 2);
  }
}

}  // namespace
}  // namespace assay::guard
