#include "reports/review/ratings.h"

#include <algorithm>
#include <map>

#include "reports/run/rescoring.h"

namespace assay {
namespace {

constexpr const char* kUnrated = "unrated";
constexpr size_t kTopPreference = 2;

// An earlier review's scores give way.
void forget(ItemRecord& item, const Metric& metric) {
  std::erase_if(item.scores, [&](const auto& score) { return score.first == metric.name; });
  std::erase(item.exempt, metric.name);
}

void rate(ItemRecord& item, const Metric& metric, const SheetKey& key, const Value::Map& levels) {
  double sum = 0;
  Value::Map scores;
  for (const auto& [rater, level] : levels)
    sum += scores.emplace_back(rater, key.scale.score_of(level.number())).second.number();
  if (scores.empty()) {
    if (std::ranges::count(item.problems, kUnrated) == 0) item.problems.emplace_back(kUnrated);
    return;
  }
  item.add(metric, {sum / static_cast<double>(scores.size())});
  set_member(item.details, metric.name, std::move(scores));
}

void add_row(ItemRecord& item, size_t row, bool is_mirrored, std::span<const Metric> metrics,
             const SheetKey& key, std::span<const Rater> raters) {
  for (size_t criterion = 0; criterion < metrics.size(); ++criterion) {
    Value::Map levels;
    for (const Rater& rater : raters) {
      if (const auto level = rater.levels[criterion][row])
        levels.emplace_back(rater.name, is_mirrored ? kTopPreference - *level : *level);
    }
    rate(item, metrics[criterion], key, levels);
  }
  Value::Map comments;
  for (const Rater& rater : raters) {
    if (!rater.comments[row].empty()) comments.emplace_back(rater.name, rater.comments[row]);
  }
  if (!comments.empty()) set_member(item.details, "comments", std::move(comments));
}

}  // namespace

size_t unblinded(const SheetKey& key, const SheetRow& row, size_t level) {
  return key.is_of_preference && row.runs.front() == 1 ? kTopPreference - level : level;
}

std::vector<SuiteSummary> add_ratings(Run& run, size_t number, const SheetKey& key,
                                      std::span<const Rater> raters) {
  std::vector<Metric> metrics(key.criteria.size());
  std::ranges::transform(key.criteria, metrics.begin(), [&](const std::string& criterion) {
    return Metric{metric_of(criterion), Aggregation::mean, key.scale.range(), false,
                  "human " + key.scale.hint()};
  });
  std::map<std::string_view, std::map<std::string_view, size_t>> rows;
  for (size_t row = 0; row < key.rows.size(); ++row) {
    if (std::ranges::count(key.rows[row].runs, number) > 0) rows[key.rows[row].suite][key.rows[row].id] = row;
  }
  std::vector<SuiteSummary> summaries;
  for (SuiteRun& suite : run.suites) {
    const auto own = rows.find(suite.name);
    if (own == rows.end()) continue;
    for (ItemRecord& item : suite.items) {
      for (const Metric& metric : metrics) forget(item, metric);
      if (const auto row = own->second.find(item.id); row != own->second.end()) {
        add_row(item, row->second, key.is_of_preference && number == 0, metrics, key, raters);
      } else {
        for (const Metric& metric : metrics) item.exempt.push_back(metric.name);
      }
    }
    std::erase_if(suite.metrics, [&](const Metric& metric) {
      return std::ranges::count(metrics, metric.name, &Metric::name) > 0;
    });
    suite.metrics.insert(suite.metrics.end(), metrics.begin(), metrics.end());
    summarize_again(run, suite);
    auto& problems = summaries.emplace_back(summarize(suite.name, metrics, suite.items)).whole.problems;
    std::erase_if(problems, [](const auto& problem) { return problem.first != kUnrated; });
  }
  return summaries;
}

}  // namespace assay
