#include "suites/items/scorers.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.h"

namespace assay {
namespace {

std::span<const double> loglikelihoods_of(const ChoiceSet& set, const Response& response) {
  return std::span(response.loglikelihoods).subspan(set.first, set.choices.size());
}

// Ties go to the first choice.
Observation picks_an_answer(const ChoiceSet& set, std::span<const double> merits) {
  const size_t best = std::ranges::max_element(merits) - merits.begin();
  return {std::ranges::count(set.answers, best) > 0 ? 1.0 : 0.0};
}

Observation accuracy(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  return picks_an_answer(set, loglikelihoods_of(set, response));
}

Observation accuracy_per_character(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  std::vector<double> merits(set.scored.size());
  for (size_t i = 0; i < merits.size(); ++i) {
    merits[i] = loglikelihoods_of(set, response)[i] / static_cast<double>(count_code_points(set.scored[i]));
  }
  return picks_an_answer(set, merits);
}

// Relative to the likeliest choice, so that long choices do not all underflow to zero.
Observation answer_probability(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  const std::span<const double> loglikelihoods = loglikelihoods_of(set, response);
  const double best = std::ranges::max(loglikelihoods);
  double right = 0;
  double all = 0;
  for (size_t i = 0; i < loglikelihoods.size(); ++i) {
    const double probability = std::exp(loglikelihoods[i] - best);
    all += probability;
    if (std::ranges::count(set.answers, i) > 0) right += probability;
  }
  return {right / all};
}

Observation is_greedy(const Item& /*item*/, size_t /*set*/, const Response& response) {
  return {response.greedy ? 1.0 : 0.0};
}

Observation per_item(const Item& /*item*/, size_t /*set*/, const Response& response) {
  return {response.loglikelihoods.front()};
}

Observation per_word(const Item& item, size_t /*set*/, const Response& response) {
  return {response.loglikelihoods.front(), static_cast<double>(item.words)};
}

Observation per_byte(const Item& item, size_t /*set*/, const Response& response) {
  return {response.loglikelihoods.front(), static_cast<double>(item.bytes)};
}

constexpr Scorer kAccuracy = {"acc", Aggregation::proportion, true, accuracy};
constexpr Scorer kNormalisedAccuracy = {"acc_norm", Aggregation::proportion, true, accuracy_per_character};
constexpr Scorer kAnswerProbability = {"answer_probability", Aggregation::mean, false, answer_probability};
constexpr Scorer kGreedyAccuracy = {"acc", Aggregation::proportion, true, is_greedy};
constexpr Scorer kPerplexity = {"perplexity", Aggregation::perplexity, true, per_item};
constexpr Scorer kWordPerplexity = {"word_perplexity", Aggregation::weighted_perplexity, true, per_word};
constexpr Scorer kBytePerplexity = {"byte_perplexity", Aggregation::weighted_perplexity, true, per_byte};
constexpr Scorer kBitsPerByte = {"bits_per_byte", Aggregation::bits_per_unit, true, per_byte};

}  // namespace

std::vector<const Scorer*> scorers_for(TaskType type) {
  switch (type) {
    case TaskType::multiple_choice: return {&kAccuracy, &kNormalisedAccuracy, &kAnswerProbability};
    case TaskType::multiple_context: return {&kAccuracy, &kAnswerProbability};
    case TaskType::completion: return {&kPerplexity, &kGreedyAccuracy};
    case TaskType::perplexity: return {&kWordPerplexity, &kBytePerplexity, &kBitsPerByte};
    case TaskType::generation: break;
  }
  return {};
}

}  // namespace assay
