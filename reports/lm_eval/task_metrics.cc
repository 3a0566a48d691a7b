#include "reports/lm_eval/task_metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "base/log.h"
#include "base/text.h"
#include "metrics/estimate.h"
#include "metrics/text/bleu.h"
#include "metrics/text/chrf.h"

namespace assay::lm_eval {
namespace {

// Some tasks take their means in fp32.
constexpr double kTolerance = 1e-5;

// A figure in the results, whose key is "metric,filter".
struct Reported {
  std::string key;
  std::string metric;
  std::string filter;
  Value value;
};

std::vector<Reported> reported_by(const Task& task) {
  std::vector<Reported> all;
  for (const Field& field : task.reported().members()) {
    const std::string key = field.key();
    const size_t comma = key.find(',');
    if (comma != std::string::npos && !key.substr(0, comma).ends_with("_stderr"))
      all.push_back({key, key.substr(0, comma), key.substr(comma + 1), field.value()});
  }
  return all;
}

std::string name_of(const Task& task, const Reported& reported, bool has_several_filters) {
  if (!task.choice_set.empty() && reported.key == "acc,none") return task.choice_set;
  const std::string metric = reported.metric == "pass_at_1" ? "pass@1" : reported.metric;
  return has_several_filters && reported.filter != "none" ? metric + "," + reported.filter : metric;
}

Aggregation aggregation_of(std::string_view metric) {
  if (metric == "perplexity") return Aggregation::perplexity;
  if (metric == "word_perplexity" || metric == "byte_perplexity") return Aggregation::weighted_perplexity;
  if (metric == "bits_per_byte") return Aggregation::bits_per_unit;
  if (metric == "bleu") return Aggregation::bleu;
  if (metric == "chrf") return Aggregation::chrf;
  return metric.starts_with("inst_level_") ? Aggregation::ratio : Aggregation::mean;
}

// Of [references, output]. The output, or a lone reference, may be in a list or not.
std::optional<Observation> ngrams_of(Aggregation aggregation, const Value::List& pair) {
  std::vector<std::string> texts;
  for (const Value& side : pair) {
    for (const Value& text : side.one_or_many()) {
      if (!text.is_text()) return std::nullopt;
      texts.push_back(text.text());
    }
  }
  if (texts.size() < 2) return std::nullopt;
  const auto references = std::span(texts).first(texts.size() - 1);
  return Observation{.counts = aggregation == Aggregation::bleu ? bleu_counts(texts.back(), references)
                                                                : chrf_counts(texts.back(), references)};
}

std::optional<Observation> observation_of(Aggregation aggregation, const Value& logged) {
  if (is_mean(aggregation) || aggregation == Aggregation::perplexity) {
    if (logged.is_boolean()) return Observation{logged.boolean() ? 1.0 : 0.0};
    return logged.is_number() ? std::optional(Observation{logged.number()}) : std::nullopt;
  }
  if (!logged.is_list()) return std::nullopt;
  const Value::List& list = logged.list();
  if (is_of_counts(aggregation)) return ngrams_of(aggregation, list);
  if (aggregation == Aggregation::ratio)
    return Observation{static_cast<double>(std::ranges::count(list, Value(true))),
                       static_cast<double>(list.size())};
  if (list.size() != 2 || !std::ranges::all_of(list, &Value::is_number)) return std::nullopt;
  return Observation{list[0].number(), list[1].number()};
}

// None unless every sample has one.
Stratum observations_of(const Metric& metric, const std::string& key, std::span<const Sample> samples) {
  Stratum observations;
  for (const Sample& sample : samples) {
    const auto logged = std::ranges::find(sample.values, key, &Value::Map::value_type::first);
    auto observation =
        logged == sample.values.end() ? std::nullopt : observation_of(metric.aggregation, logged->second);
    if (!observation) return {};
    observations.push_back(*std::move(observation));
  }
  return observations;
}

// lm-eval records neither a mean's range nor whether its scores are all or nothing. A few scores of 0 or 1 do
// not prove the latter, so the name must say it too.
void infer_scale(Metric& metric, const Stratum& observations) {
  const auto [least, most] = std::ranges::minmax(observations, {}, &Observation::value);
  while (std::max(most.value, -least.value) > metric.range.high) metric.range.high *= 100;
  if (least.value < 0) metric.range.low = -metric.range.high;

  const std::string& name = metric.name;
  const bool sounds_binary = name.find("acc") != std::string::npos || name.starts_with("exact_match") ||
                             name.starts_with("pass@") || name == "mc1";
  if (sounds_binary &&
      std::ranges::all_of(observations, [](auto& each) { return each.value == 0 || each.value == 1; }))
    metric.aggregation = Aggregation::proportion;
}

bool is_lower_better(const Task& task, const std::string& metric) {
  const auto tasks = task.results.find("higher_is_better");
  const auto metrics = tasks ? tasks->find(task.name) : std::nullopt;
  return metrics && !metrics->boolean_or(metric, true);
}

bool comes_to(const Value& reported, const Metric& metric, const Stratum& observations) {
  if (observations.empty() || !reported.is_number()) return false;
  // The same value, without the cost of a perplexity's bootstrap.
  const Metric alike = metric.aggregation == Aggregation::perplexity
                           ? Metric{.aggregation = Aggregation::weighted_perplexity}
                           : metric;
  const double value = estimate(alike, std::span(&observations, 1)).value;
  return std::abs(value - reported.number()) <= kTolerance * std::max(1.0, std::abs(reported.number()));
}

}  // namespace

std::vector<Metric> rebuild_metrics(const Task& task, std::span<Sample> samples) {
  const std::vector<Reported> all = reported_by(task);
  std::set<std::string> filters;
  for (const Reported& reported : all) filters.insert(reported.filter);

  std::vector<Metric> metrics;
  std::vector<std::string> left_out;
  for (const Reported& reported : all) {
    Metric metric{name_of(task, reported, filters.size() > 1), aggregation_of(reported.metric)};
    Stratum observations = observations_of(metric, reported.key, samples);
    if (!comes_to(reported.value, metric, observations)) {
      left_out.push_back(excerpt(metric.name));
      continue;
    }
    if (is_mean(metric.aggregation)) infer_scale(metric, observations);
    if (is_of_counts(metric.aggregation)) metric.range = {0, 100};
    metric.lower_is_better |= is_lower_better(task, reported.metric);
    for (size_t i = 0; i < samples.size(); ++i) samples[i].item.add(metric, std::move(observations[i]));
    metrics.push_back(std::move(metric));
  }
  if (!left_out.empty()) {
    log_warning(
        fmt::format("lm-eval's task {}: leaving out {}, which cannot be rebuilt from the items' scores",
                    excerpt(task.name), join(left_out, ", ")));
  }
  return metrics;
}

}  // namespace assay::lm_eval
