#include "reports/drift/log_drift.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "metrics/distributions.h"
#include "metrics/paired/holm.h"
#include "metrics/unpaired/topics.h"

namespace assay {
namespace {

constexpr size_t kMostTopics = 16;
constexpr size_t kWordsOfATopic = 6;
constexpr size_t kWordsThatMoved = 10;  // each way
// Below this, dealing the prompts out again could only take time.
constexpr double kBeyondDoubt = 1e-5;

Share share_of(const std::vector<double>& values) {
  return {static_cast<size_t>(std::ranges::count(values, 1)), values.size()};
}

// Bonferroni's, of two tests that see different kinds of change.
double either(double p_value, double other) { return std::min(1.0, 2 * std::min(p_value, other)); }

// The prompts of both logs, in an order that does not tell whose each is. Topics that are found in it favour
// neither log, and so can be tested as if they had been fixed beforehand.
class Pool {
 public:
  explicit Pool(const OfBothLogs<LogSample>& logs) : totals_{logs[0].prompts.size(), logs[1].prompts.size()} {
    for (size_t log = 0; log < logs.size(); ++log) {
      for (const LoggedPrompt& prompt : logs[log].prompts) members_.push_back({&prompt, log});
    }
    std::ranges::stable_sort(members_, {},
                             [](const Member& own) -> const std::string& { return own.prompt->text; });
    std::vector<std::vector<std::string>> words(members_.size());
    std::ranges::transform(members_, words.begin(), [](const Member& own) { return own.prompt->words; });
    by_words_ = points_of_words(words);
    for (const Member& member : members_) {
      const std::vector<float>& values = member.prompt->embedding;
      if (values.empty()) break;
      TextPoint& point = by_meaning_.emplace_back(values.size());
      for (uint32_t axis = 0; axis < values.size(); ++axis) point[axis] = {axis, values[axis]};
    }
  }

  std::vector<Theme> topics() const {
    // Enough to tell some apart, and few enough that each has prompts to count.
    const size_t wanted = std::clamp<size_t>(std::lround(std::sqrt(members_.size() / 8)), 2, kMostTopics);
    std::map<size_t, std::vector<size_t>> groups;
    for (size_t member = 0; const size_t topic : group_into_topics(points(), wanted))
      groups[topic].push_back(member++);
    std::vector<Theme> topics;
    std::vector<std::optional<double>> p_values;
    for (const auto& [topic, members] : groups) {
      const Theme& theme = topics.emplace_back(theme_of(members));
      p_values.emplace_back(fisher_p_value(theme.prompts[0], theme.prompts[1]));
    }
    for (size_t i = 0; const auto& p_value : holm_adjusted(p_values))
      topics[i++].p_value = p_value.value_or(1);
    std::ranges::stable_sort(topics, std::greater(), &Theme::change);
    return topics;
  }

  std::vector<Theme> words_that_moved() const {
    std::vector<Theme> words(by_words_.axes.size(), blank());
    for (size_t i = 0; i < members_.size(); ++i) {
      for (const auto& [axis, weight] : by_words_.points[i]) ++words[axis].prompts[members_[i].log].hits;
    }
    for (size_t axis = 0; axis < words.size(); ++axis) words[axis].words = {by_words_.axes[axis]};
    // In proportion to a standard score.
    std::ranges::stable_sort(words, std::greater(), [](const Theme& word) {
      return word.change() / std::sqrt(word.prompts[0].hits + word.prompts[1].hits);
    });
    if (words.size() > 2 * kWordsThatMoved)
      words.erase(words.begin() + kWordsThatMoved, words.end() - kWordsThatMoved);
    for (Theme& word : words) word.p_value = fisher_p_value(word.prompts[0], word.prompts[1]);
    // With so many words to choose from, a p-value near 0.05 means nothing.
    std::erase_if(words, [](const Theme& word) { return word.p_value > 1e-3; });
    return words;
  }

  double centre_test() const {
    std::vector<bool> is_of_second(members_.size());
    for (size_t i = 0; i < members_.size(); ++i) is_of_second[i] = members_[i].log == 1;
    return centre_p_value(points(), is_of_second);
  }

 private:
  struct Member {
    const LoggedPrompt* prompt;
    size_t log;
  };

  const std::vector<TextPoint>& points() const {
    return by_meaning_.empty() ? by_words_.points : by_meaning_;
  }
  Theme blank() const { return {.prompts = {Share{0, totals_[0]}, Share{0, totals_[1]}}}; }

  // Its weightiest words, and the prompt that is nearest to them.
  Theme theme_of(const std::vector<size_t>& members) const {
    Theme theme = blank();
    std::map<uint32_t, double> centre;
    for (const size_t member : members) {
      ++theme.prompts[members_[member].log].hits;
      for (const auto& [axis, weight] : by_words_.points[member]) centre[axis] += weight;
    }
    const size_t nearest = std::ranges::max(members, {}, [&](size_t member) {
      double cosine = 0;
      for (const auto& [axis, weight] : by_words_.points[member]) cosine += centre[axis] * weight;
      return cosine;
    });
    theme.example = members_[nearest].prompt->text;
    std::vector<std::pair<uint32_t, double>> weights(centre.begin(), centre.end());
    std::ranges::stable_sort(weights, std::greater(), &std::pair<uint32_t, double>::second);
    weights.resize(std::min(weights.size(), kWordsOfATopic));
    for (const auto& [axis, weight] : weights) theme.words.push_back(by_words_.axes[axis]);
    return theme;
  }

  OfBothLogs<size_t> totals_;
  std::vector<Member> members_;
  WordPoints by_words_;
  std::vector<TextPoint> by_meaning_;
};

// One test is of each topic's share. The other sees a change that is spread thinly over many.
DriftTest test_topics(LogDrift& drift) {
  DriftTest test{{drift.logs[0].prompts.size(), drift.logs[1].prompts.size()}};
  if (std::ranges::min(test.counts) < 2) return test;
  const Pool pool(drift.logs);
  drift.topics = pool.topics();
  drift.words = pool.words_that_moved();
  const double of_shares = std::ranges::min(drift.topics, {}, &Theme::p_value).p_value;
  test.p_value = either(of_shares, of_shares < kBeyondDoubt ? 1 : pool.centre_test());
  return test;
}

DriftTest test_values(DriftFigure figure, const std::vector<double>& before,
                      const std::vector<double>& after) {
  DriftTest test{{before.size(), after.size()}};
  if (std::ranges::min(test.counts) < 2) return test;
  test.p_value = is_a_rate(figure) ? fisher_p_value(share_of(before), share_of(after))
                                   : either(rank_sum_p_value(before, after), smirnov_p_value(before, after));
  return test;
}

}  // namespace

Bracketed LogDrift::level_of(DriftFigure figure, size_t log, double confidence) const {
  const std::vector<double>& values = logs[log].values[static_cast<size_t>(figure)];
  return is_a_rate(figure) ? bracketed_share(share_of(values), confidence)
                           : bracketed_mean(values, confidence);
}

// Chance only adds to the sum, so its plain upper bound holds. The lower one counts what is beyond doubt in
// every topic at once.
Bracketed LogDrift::topic_shift(double confidence) const {
  const double each = 1 - (1 - confidence) / static_cast<double>(2 * topics.size());
  double shift = 0;
  double gained = 0;
  double lost = 0;
  for (const Theme& topic : topics) {
    const auto [change, bounds] =
        difference_between(bracketed_share(topic.prompts[0], each), bracketed_share(topic.prompts[1], each));
    shift += std::max(change, 0.0);
    gained += std::max(bounds.low, 0.0);
    lost += std::max(-bounds.high, 0.0);
  }
  const auto [before, after] = test_of(DriftFigure::topic).counts;
  const double largest_error =
      std::sqrt(0.25 / static_cast<double>(before) + 0.25 / static_cast<double>(after));
  return {shift,
          {std::max(gained, lost), std::min(1.0, shift + normal_quantile(confidence) * largest_error)}};
}

LogDrift find_drift(OfBothLogs<LogSample> logs, double false_alarms) {
  LogDrift drift{std::move(logs), false_alarms};
  std::vector<std::optional<double>> p_values(drift.tests.size());
  for (size_t i = 0; i < drift.tests.size(); ++i) {
    const auto figure = static_cast<DriftFigure>(i);
    drift.tests[i] = figure == DriftFigure::topic
                         ? test_topics(drift)
                         : test_values(figure, drift.logs[0].values[i], drift.logs[1].values[i]);
    p_values[i] = drift.tests[i].p_value;
  }
  for (size_t i = 0; const auto& p_value : holm_adjusted(p_values)) drift.tests[i++].holm_p_value = p_value;
  return drift;
}

void remove_text(LogDrift& drift) {
  drift.words.clear();
  for (size_t number = 1; Theme & topic : drift.topics) {
    topic.words = {"topic " + std::to_string(number++)};
    topic.example.clear();
  }
}

}  // namespace assay
