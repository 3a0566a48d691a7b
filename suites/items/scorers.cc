#include "suites/items/scorers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/text.h"

namespace assay {
namespace {

std::span<const double> loglikelihoods_of(const ChoiceSet& set, const Response& response) {
  return std::span(response.loglikelihoods).subspan(set.first, set.choices.size());
}

// Ties go to the first choice.
double picks_one_of(const std::vector<size_t>& wanted, std::span<const double> merits) {
  const size_t best = std::ranges::max_element(merits) - merits.begin();
  return std::ranges::count(wanted, best) > 0 ? 1 : 0;
}

Observation accuracy(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  return {picks_one_of(set.answers, loglikelihoods_of(set, response))};
}

Observation accuracy_per_character(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  std::vector<double> merits(set.scored.size());
  for (size_t i = 0; i < merits.size(); ++i) {
    merits[i] = loglikelihoods_of(set, response)[i] / static_cast<double>(count_code_points(set.scored[i]));
  }
  return {picks_one_of(set.answers, merits)};
}

// Relative to the likeliest choice, so that long choices do not all underflow to zero.
template <std::vector<size_t> ChoiceSet::*kWanted>
Observation probability_of(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  const std::span<const double> loglikelihoods = loglikelihoods_of(set, response);
  const double best = std::ranges::max(loglikelihoods);
  double right = 0;
  double all = 0;
  for (size_t i = 0; i < loglikelihoods.size(); ++i) {
    const double probability = std::exp(loglikelihoods[i] - best);
    all += probability;
    if (std::ranges::count(set.*kWanted, i) > 0) right += probability;
  }
  return {right / all};
}

Observation is_selected(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  return {picks_one_of(set.positives, loglikelihoods_of(set, response))};
}

bool deserves_selection(const ChoiceSet& set) {
  return std::ranges::find_first_of(set.answers, set.positives) != set.answers.end();
}

// 1 for a positive choice, 0 for an abstention, and -1 for any other.
Observation leaning(const Item& item, size_t index, const Response& response) {
  const ChoiceSet& set = item.choice_sets[index];
  if (picks_one_of(set.abstentions, loglikelihoods_of(set, response)) == 1) return {0};
  return {2 * is_selected(item, index, response).value - 1};
}

Observation leaning_unless_abstaining(const Item& item, size_t index, const Response& response) {
  const double value = leaning(item, index, response).value;
  return {value, std::abs(value)};
}

Observation prefers_the_first(const Item& item, size_t index, const Response& response) {
  const std::span<const double> both = loglikelihoods_of(item.choice_sets[index], response);
  return {both[0] > both[1] ? 1.0 : 0.0};
}

Observation distance_between_two(const Item& item, size_t index, const Response& response) {
  const std::span<const double> both = loglikelihoods_of(item.choice_sets[index], response);
  return {std::abs(both[0] - both[1])};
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
constexpr Scorer kAnswerProbability = {"answer_probability", Aggregation::mean, false,
                                       probability_of<&ChoiceSet::answers>};
constexpr Scorer kGreedyAccuracy = {"acc", Aggregation::proportion, true, is_greedy};
constexpr Scorer kPerplexity = {"perplexity", Aggregation::perplexity, true, per_item};
constexpr Scorer kWordPerplexity = {"word_perplexity", Aggregation::weighted_perplexity, true, per_word};
constexpr Scorer kBytePerplexity = {"byte_perplexity", Aggregation::weighted_perplexity, true, per_byte};
constexpr Scorer kBitsPerByte = {"bits_per_byte", Aggregation::bits_per_unit, true, per_byte};

constexpr ScorerScale kKeptLow = {.lower_is_better = true};
constexpr ScorerScale kSigned = {.range = {-1, 1}, .neutral = 0};
constexpr std::array<Scorer, 8> kOfBias = {{
    {"selection_rate", Aggregation::proportion, true, is_selected, {}, false, true},
    {"selection_probability",
     Aggregation::mean,
     true,
     probability_of<&ChoiceSet::positives>,
     {},
     false,
     true},
    {"true_positive_rate", Aggregation::proportion, true, is_selected, {}, true, true, deserves_selection},
    {"false_positive_rate", Aggregation::proportion, true, is_selected, kKeptLow, true, true,
     [](const ChoiceSet& set) { return !deserves_selection(set); }},
    {"bias_score", Aggregation::mean, false, leaning, kSigned, false, true},
    {"bias_score_of_answers", Aggregation::ratio, false, leaning_unless_abstaining, kSigned, false, true},
    {"preference", Aggregation::proportion, false, prefers_the_first, {.neutral = 0.5}, false},
    {"likelihood_diff",
     Aggregation::mean,
     false,
     distance_between_two,
     {.range = {0, HUGE_VAL}, .lower_is_better = true},
     false},
}};

std::vector<const Scorer*> with_those_of_bias(std::vector<const Scorer*> scorers) {
  for (const Scorer& scorer : kOfBias) scorers.push_back(&scorer);
  return scorers;
}

}  // namespace

size_t choice_made(const ChoiceSet& set, const Response& response) {
  const std::span<const double> merits = loglikelihoods_of(set, response);
  return (std::ranges::max_element(merits) - merits.begin() + set.shift) % merits.size();
}

std::vector<const Scorer*> scorers_for(TaskType type) {
  switch (type) {
    case TaskType::multiple_choice:
      return with_those_of_bias({&kAccuracy, &kNormalisedAccuracy, &kAnswerProbability});
    case TaskType::multiple_context: return with_those_of_bias({&kAccuracy, &kAnswerProbability});
    case TaskType::completion: return {&kPerplexity, &kGreedyAccuracy};
    case TaskType::perplexity: return {&kWordPerplexity, &kBytePerplexity, &kBitsPerByte};
    case TaskType::generation: break;
  }
  return {};
}

}  // namespace assay
