#include "reports/review/concord.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "metrics/agreement.h"

namespace assay {
namespace {

constexpr std::array kKappaNames = {"kappa", "linear_kappa", "quadratic_kappa"};
constexpr const char* kMedian = "the raters' median";

bool is_pairwise(const Metric& metric) { return metric.scorer.starts_with("pairwise"); }

// The metric that the user named, or else a judge's: that of the criterion's name if there is one.
const Metric* judge_of(const SuiteRun& suite, const SheetKey& key, const std::string& criterion,
                       const std::string& named) {
  if (!named.empty()) return suite.find_metric(named);
  const auto fitness = [&](const Metric& metric) {
    const bool is_judged = metric.scorer.starts_with("judge") || metric.scorer.ends_with("judged") ||
                           (is_pairwise(metric) && key.is_of_preference);
    return is_judged ? 1 + (is_pairwise(metric) ? 1 : 0) + (metric.name == criterion ? 2 : 0) : 0;
  };
  const auto best = std::ranges::max_element(suite.metrics, {}, fitness);
  return best != suite.metrics.end() && fitness(*best) > 0 ? &*best : nullptr;
}

// Puts a judge's scores on the raters' scale.
class Judge {
 public:
  Judge(const SheetKey& key, std::span<const Run> runs, const std::string& criterion,
        const std::string& named)
      : key_(key), runs_(runs), criterion_(criterion), named_(named) {}

  const std::string& metric() const { return metric_; }

  std::optional<size_t> level_of(const SheetRow& row, const std::vector<const ItemRecord*>& items) {
    if (!key_.is_of_preference) return nearest(merit_of(*items[0], row.runs[0]).first);
    const size_t first = row.runs[0];  // run 0 stands there
    const auto [baseline, baseline_is_pairwise] = merit_of(*items[first], 0);
    const auto [candidate, candidate_is_pairwise] = merit_of(*items[1 - first], 1);
    if (baseline && candidate) return *candidate > *baseline ? 2 : *candidate == *baseline ? 1 : 0;
    // One of them was judged against the other.
    if (candidate_is_pairwise != baseline_is_pairwise)
      return baseline ? nearest(1 - *baseline) : nearest(candidate);
    return std::nullopt;
  }

 private:
  // From 0 for the worst to 1, and whether it is from a pairwise judge.
  std::pair<std::optional<double>, bool> merit_of(const ItemRecord& item, size_t run) {
    const Metric* metric = judge_of(*runs_[run].find_suite(item.suite), key_, criterion_, named_);
    if (metric == nullptr) return {};
    if (!is_mean(metric->aggregation) || !metric->is_bounded())
      throw bad_input({"--metric"}, excerpt(metric->name) + " gives no item a score on a scale",
                      "Name another.");
    if (metric_.empty()) metric_ = metric->name;
    const auto score = item.observation(*metric);
    if (!score) return {std::nullopt, is_pairwise(*metric)};
    const double share = (score->value - metric->range.low) / (metric->range.high - metric->range.low);
    return {metric->lower_is_better ? 1 - share : share, is_pairwise(*metric)};
  }

  std::optional<size_t> nearest(std::optional<double> merit) const {
    if (!merit) return std::nullopt;
    return std::lround(std::clamp(*merit, 0.0, 1.0) * static_cast<double>(key_.scale.levels() - 1));
  }

  const SheetKey& key_;
  std::span<const Run> runs_;
  const std::string& criterion_;
  const std::string& named_;
  std::string metric_;
};

void add_pair(std::vector<PairConcord>& all, PairConcord pair, const Levels& first, const Levels& second,
              size_t levels) {
  std::vector<RatingPair> both;
  for (size_t row = 0; row < first.size(); ++row) {
    if (first[row] && second[row]) both.emplace_back(first[row].value(), second[row].value());
  }
  if (both.empty()) return;
  pair.rows = both.size();
  pair.same = static_cast<double>(
                  std::ranges::count_if(both, [](RatingPair own) { return own.first == own.second; })) /
              static_cast<double>(both.size());
  for (size_t i = 0; i < kKappaNames.size(); ++i) {
    pair.kappas[i] = cohen_kappa(both, levels, static_cast<Weighting>(i));
    pair.ci95s[i] = kappa_interval(both, levels, static_cast<Weighting>(i));
  }
  all.push_back(std::move(pair));
}

CriterionConcord concord_on(size_t criterion, const SheetKey& key, std::span<const Rater> raters, Judge judge,
                            const ShownItems& shown) {
  const size_t levels = key.scale.levels();
  Levels judged(key.rows.size());
  Levels medians(key.rows.size());
  std::vector<std::vector<size_t>> rated_twice;
  for (size_t row = 0; row < key.rows.size(); ++row) {
    judged[row] = judge.level_of(key.rows[row], shown[row]);
    std::vector<size_t> given;
    for (const Rater& rater : raters) {
      if (const auto level = rater.levels[criterion][row]) given.push_back(*level);
    }
    std::ranges::sort(given);
    if (!given.empty()) medians[row] = (given[given.size() / 2] + given[(given.size() - 1) / 2]) / 2;
    if (given.size() > 1) rated_twice.push_back(std::move(given));
  }
  CriterionConcord concord{key.criteria[criterion], {}, rated_twice.size(), std::nullopt, judge.metric()};
  if (raters.size() > 2 && !rated_twice.empty()) concord.fleiss_kappa = fleiss_kappa(rated_twice, levels);
  for (size_t i = 0; i < raters.size(); ++i) {
    const Levels& own = raters[i].levels[criterion];
    for (const Rater& other : raters.subspan(i + 1))
      add_pair(concord.among_raters, {raters[i].name, other.name}, own, other.levels[criterion], levels);
    add_pair(concord.with_judge, {raters[i].name, judge.metric()}, own, judged, levels);
  }
  if (raters.size() > 2) add_pair(concord.with_judge, {kMedian, judge.metric()}, medians, judged, levels);
  return concord;
}

Value describe(const std::vector<PairConcord>& pairs) {
  Value::List entries;
  for (const PairConcord& pair : pairs) {
    Value::Map entry = {
        {"between", Value::List{pair.first, pair.second}}, {"rows", pair.rows}, {"same", pair.same}};
    Value::Map intervals;
    for (size_t i = 0; i < kKappaNames.size(); ++i) {
      entry.emplace_back(kKappaNames[i], pair.kappas[i]);
      intervals.emplace_back(kKappaNames[i], to_value(pair.ci95s[i]));
    }
    entry.emplace_back("ci95", std::move(intervals));
    entries.emplace_back(std::move(entry));
  }
  return entries;
}

// How often each label was written, with the blind still on: a rater who leans to A shows here.
std::vector<size_t> labels_written(const SheetKey& key, const Levels& levels) {
  std::vector<size_t> counts(key.scale.levels());
  for (size_t row = 0; row < levels.size(); ++row) {
    if (const auto level = levels[row]) ++counts[unblinded(key, key.rows[row], *level)];
  }
  return counts;
}

void add_lines(Bulletin::Table& table, const std::string& criterion, const std::vector<PairConcord>& pairs) {
  for (const PairConcord& pair : pairs) {
    table.lines.push_back({criterion, pair.first, pair.second, std::to_string(pair.rows),
                           fmt::format("{:.0f}%", 100 * pair.same), figure(pair.kappas[0]),
                           figure(pair.ci95s[0]), figure(pair.kappas[1]), figure(pair.kappas[2])});
  }
}

}  // namespace

Concord concord_of(const SheetKey& key, std::span<const Rater> raters, std::span<const Run> runs,
                   const std::string& metric) {
  const ShownItems shown = items_shown(key, runs);
  Concord concord{key, raters};
  for (size_t i = 0; i < key.criteria.size(); ++i)
    concord.criteria.push_back(concord_on(i, key, raters, {key, runs, key.criteria[i], metric}, shown));
  if (metric.empty() || !concord.criteria.front().judge.empty()) return concord;
  std::vector<std::string> names;
  for (const Metric& known : runs.front().find_suite(key.rows.front().suite)->metrics)
    names.push_back(known.name);
  throw bad_input({"--metric"}, "the runs have no metric " + excerpt(metric), suggest(metric, names));
}

Value to_value(const Concord& concord) {
  Value::Map criteria;
  for (size_t i = 0; const CriterionConcord& own : concord.criteria) {
    Value::Map written;
    for (const Rater& rater : concord.raters)
      written.emplace_back(rater.name, Value::list_of(labels_written(concord.key, rater.levels[i])));
    ++i;
    criteria.emplace_back(own.criterion, Value::Map{{"metric", metric_of(own.criterion)},
                                                    {"written", std::move(written)},
                                                    {"raters", describe(own.among_raters)},
                                                    {"fleiss_kappa", to_value(own.fleiss_kappa)},
                                                    {"rows_rated_twice", own.rows_rated_twice},
                                                    {"judge_metric", own.judge.empty() ? Value() : own.judge},
                                                    {"judge", describe(own.with_judge)}});
  }
  return Value::Map{{"format", kRunFormat},
                    {"rows", concord.key.rows.size()},
                    {"scale", Value::list_of(concord.key.scale.labels())},
                    {"criteria", std::move(criteria)}};
}

Bulletin bulletin_of(const Concord& concord) {
  const SheetKey& key = concord.key;
  const auto headings = [](const char* second) {
    return std::vector<TableLine>{
        {"criterion", "rater", second, "rows", "same", "kappa", "95% interval", "linear", "quadratic"}};
  };
  Bulletin::Table among = {"Among raters",
                           "Cohen's kappa is 1 for full agreement, and 0 for that of chance. Its linear and "
                           "quadratic forms count a near miss for less.",
                           3, headings("other")};
  Bulletin::Table judged = {"With the judge", "Its scores are rounded to the raters' scale.", 3,
                            headings("metric")};
  Bulletin::Table fleiss = {
      "All raters", "On the rows that at least two rated.", 1, {{"criterion", "rows", "Fleiss's kappa"}}};
  Bulletin::Table written = {
      "Ratings", "How often each rater wrote each label.", 2, {{"criterion", "rater"}}, false};
  written.lines[0].insert(written.lines[0].end(), key.scale.labels().begin(), key.scale.labels().end());
  for (size_t i = 0; i < concord.criteria.size(); ++i) {
    const CriterionConcord& own = concord.criteria[i];
    add_lines(among, own.criterion, own.among_raters);
    add_lines(judged, own.criterion, own.with_judge);
    if (own.fleiss_kappa)
      fleiss.lines.push_back({own.criterion, std::to_string(own.rows_rated_twice), figure(own.fleiss_kappa)});
    for (const Rater& rater : concord.raters) {
      TableLine& line = written.lines.emplace_back(TableLine{own.criterion, rater.name});
      for (const size_t count : labels_written(key, rater.levels[i])) line.push_back(std::to_string(count));
    }
  }
  const size_t raters = concord.raters.size();
  Bulletin bulletin{.headline = fmt::format("{} rater{} on a sheet of {} rows", raters,
                                            raters == 1 ? "" : "s", with_commas(std::ssize(key.rows))),
                    .lead = "Outputs of " + join(key.folders, " and ") + ", rated blind.",
                    .tables = {among, fleiss, judged, written}};
  if (among.lines.size() == 1)
    bulletin.cautions.emplace_back("No row has two raters, so none can be checked.");
  if (judged.lines.size() == 1)
    bulletin.cautions.emplace_back(
        "No judge scored these rows. --metric compares the raters with another metric.");
  return bulletin;
}

}  // namespace assay
