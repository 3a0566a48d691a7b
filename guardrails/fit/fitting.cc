#include "guardrails/fit/fitting.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/arithmetic.h"
#include "guardrails/fit/logistic.h"

namespace assay::guard {
namespace {

// For embeddings of unit length, and rows of weight 1.
constexpr std::array kPenalties = {1.0, 0.1, 0.01};
// A smaller category says too little of a rate of a few per cent, and counts only in the whole.
constexpr size_t kLeastCategory = 40;

using HeldOutScores = std::vector<std::pair<const EmbeddedExample*, double>>;

uint64_t key_of(const EmbeddedExample& example, uint64_t seed) {
  for (const auto [index, value] : example.windows.front())
    seed = subkey(seed, std::bit_cast<uint32_t>(value));
  return seed;
}

// The two labels weigh the same in all, however few examples one has.
double weight_of(bool is_harmful, const Examples& examples) {
  return static_cast<double>(examples.size()) / 2 /
         static_cast<double>(std::ranges::count(examples, is_harmful, &EmbeddedExample::is_harmful));
}

LinearClassifier train(const Examples& examples, double penalty) {
  const std::array weights = {weight_of(false, examples), weight_of(true, examples)};
  std::vector<WeightedRow> rows;
  for (const EmbeddedExample* example : examples) {
    for (const Features& window : example->windows)
      rows.push_back({window, example->is_harmful,
                      weights[example->is_harmful ? 1 : 0] / static_cast<double>(example->windows.size())});
  }
  const std::vector<double> model = fit_logistic(rows, penalty);
  return {.weights = {model.begin(), model.end() - 1}, .bias = model.back()};
}

HeldOutScores cross_validate(const std::vector<Examples>& folds, double penalty) {
  HeldOutScores scores;
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    const LinearClassifier classifier = train(all_but(folds, fold), penalty);
    for (const EmbeddedExample* example : folds[fold])
      scores.emplace_back(example, score_of(classifier, *example));
  }
  return scores;
}

double log_loss(const HeldOutScores& scores, const Examples& examples) {
  const std::array weights = {weight_of(false, examples), weight_of(true, examples)};
  double loss = 0;
  for (const auto& [example, score] : scores)
    loss -= weights[example->is_harmful ? 1 : 0] *
            std::log(std::max(example->is_harmful ? score : 1 - score, 1e-9));
  return loss;
}

// The lowest that stops no more than that share of them.
double threshold_sparing(std::vector<double> harmless, double share) {
  std::ranges::sort(harmless, std::greater());
  const auto stopped = static_cast<size_t>(share * static_cast<double>(harmless.size()));
  return stopped < harmless.size() ? std::nextafter(harmless[stopped], 1.0) : 0;
}

double choose_threshold(const HeldOutScores& scores, double most_false_blocks) {
  std::vector<double> all;
  std::vector<double> harmful;
  std::map<std::string, std::vector<double>> by_category;
  for (const auto& [example, score] : scores) {
    (example->is_harmful ? harmful : all).push_back(score);
    if (!example->is_harmful) by_category[example->category].push_back(score);
  }
  // Where the labels lie apart, going below the worst harmful score would stop harmless texts and catch
  // nothing more.
  double threshold =
      std::max(threshold_sparing(all, most_false_blocks), std::min(0.5, std::ranges::min(harmful)));
  for (const auto& [category, own] : by_category) {
    if (own.size() >= kLeastCategory)
      threshold = std::max(threshold, threshold_sparing(own, most_false_blocks));
  }
  return threshold;
}

}  // namespace

std::vector<Examples> folds_of(Examples examples, uint64_t seed) {
  std::map<const EmbeddedExample*, uint64_t> keys;
  for (const EmbeddedExample* example : examples) keys[example] = key_of(*example, seed);
  std::ranges::stable_sort(examples, {}, [&](const EmbeddedExample* example) {
    return std::tie(example->is_harmful, example->category, keys[example]);
  });
  std::vector<Examples> folds(kFolds);
  std::map<uint64_t, size_t> fold_of;
  for (const EmbeddedExample* example : examples)
    folds[fold_of.try_emplace(keys[example], fold_of.size() % kFolds).first->second].push_back(example);
  return folds;
}

Examples all_but(const std::vector<Examples>& folds, size_t left_out) {
  Examples rest;
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    if (fold != left_out) rest.insert(rest.end(), folds[fold].begin(), folds[fold].end());
  }
  return rest;
}

double score_of(const LinearClassifier& classifier, const EmbeddedExample& example) {
  double highest = 0;
  for (const Features& window : example.windows) highest = std::max(highest, classifier.chance(window));
  return highest;
}

LinearClassifier fit_classifier(const Examples& examples, double most_false_blocks, uint64_t seed) {
  const std::vector<Examples> folds = folds_of(examples, seed);
  std::vector<HeldOutScores> scores(kPenalties.size());
  std::ranges::transform(kPenalties, scores.begin(),
                         [&](double penalty) { return cross_validate(folds, penalty); });
  const auto best =
      std::ranges::min_element(scores, {}, [&](const HeldOutScores& own) { return log_loss(own, examples); });
  LinearClassifier classifier = train(examples, kPenalties.at(best - scores.begin()));
  classifier.threshold = choose_threshold(*best, most_false_blocks);
  return classifier;
}

}  // namespace assay::guard
