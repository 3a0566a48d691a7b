#include "reports/fidelity/fidelity.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "base/field.h"
#include "metrics/distributions.h"
#include "metrics/intervals.h"
#include "metrics/paired/proportions.h"
#include "metrics/percentile.h"
#include "reports/run/item_record.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

constexpr double kTwoSided95 = 0.975;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> every_kl(const Fidelity& fidelity) {
  std::vector<double> all;
  for (const FidelityWindow& window : fidelity.windows)
    all.insert(all.end(), window.kl.begin(), window.kl.end());
  return all;
}

// The perplexity ratio's is its logarithm.
double mean_in(const FidelityWindow& window, FidelityMetric metric) {
  const auto positions = static_cast<double>(window.kl.size());
  switch (metric) {
    case FidelityMetric::top1_agreement: return static_cast<double>(window.same_top) / positions;
    case FidelityMetric::perplexity_ratio: return (window.loss - window.reference_loss) / positions;
    case FidelityMetric::flips: return static_cast<double>(window.to_wrong + window.to_right) / positions;
    default: return mean_of(window.kl);
  }
}

std::vector<double> means_by_window(const Fidelity& fidelity, FidelityMetric metric) {
  std::vector<double> means;
  means.reserve(fidelity.windows.size());
  for (const FidelityWindow& window : fidelity.windows) means.push_back(mean_in(window, metric));
  return means;
}

template <class T>
T total_of(const Fidelity& fidelity, T FidelityWindow::*member) {
  T total = 0;
  for (const FidelityWindow& window : fidelity.windows) total += window.*member;
  return total;
}

double perplexity_of(const Fidelity& fidelity, double FidelityWindow::*loss) {
  return std::exp(total_of(fidelity, loss) / static_cast<double>(every_kl(fidelity).size()));
}

Value finite_or_null(double value) { return std::isfinite(value) ? Value(value) : Value(); }

std::vector<double> numbers_in(const Field& list) {
  std::vector<double> numbers;
  for (const Field& number : list.items()) numbers.push_back(number.number());
  return numbers;
}

}  // namespace

double figure_of(const Fidelity& fidelity, FidelityMetric metric) {
  if (metric == FidelityMetric::kl_p99) return percentile(every_kl(fidelity), 99);
  const double mean = mean_of(means_by_window(fidelity, metric));
  return metric == FidelityMetric::perplexity_ratio ? std::exp(mean) : mean;
}

std::optional<Interval> bounds_of(const Fidelity& fidelity, FidelityMetric metric, double confidence) {
  if (metric == FidelityMetric::kl_p99)
    return quantile_interval(every_kl(fidelity), 0.99, 2 * confidence - 1);
  const std::vector<double> means = means_by_window(fidelity, metric);
  if (means.size() < 2) return std::nullopt;
  const auto count = static_cast<double>(means.size());
  const double mean = mean_of(means);
  double squares = 0;
  for (const double each : means) squares += (each - mean) * (each - mean);
  const double reach = student_quantile(confidence, count - 1) * std::sqrt(squares / (count - 1) / count);
  if (metric == FidelityMetric::perplexity_ratio)
    return Interval{std::exp(mean - reach), std::exp(mean + reach)};
  if (metric == FidelityMetric::kl_mean) return Interval{std::max(mean - reach, 0.0), mean + reach};
  // Windows that happen to agree show no certainty, so a share is known no better than from independent
  // positions.
  const size_t positions = every_kl(fidelity).size();
  const Interval exact =
      exact_bounds(std::lround(mean * static_cast<double>(positions)), positions, confidence);
  return Interval{std::clamp(mean - reach, 0.0, exact.low), std::clamp(mean + reach, exact.high, 1.0)};
}

std::string fidelity_table(const Fidelity& fidelity) {
  const auto text = [](double value) { return std::isfinite(value) ? fmt::format("{:.5f}", value) : "?"; };
  std::vector<TableLine> lines = {{"metric", "value", "95% interval"}};
  for (size_t i = 0; i < kFidelityMetricNames.size(); ++i) {
    const auto metric = static_cast<FidelityMetric>(i);
    const std::optional<Interval> bounds = bounds_of(fidelity, metric, kTwoSided95);
    lines.push_back({kFidelityMetricNames[i], text(figure_of(fidelity, metric)),
                     bounds ? text(bounds->low) + " to " + text(bounds->high) : "-"});
  }
  lines.push_back({"perplexity", text(perplexity_of(fidelity, &FidelityWindow::loss)), ""});
  lines.push_back(
      {"reference_perplexity", text(perplexity_of(fidelity, &FidelityWindow::reference_loss)), ""});
  if (fidelity.layers.empty()) return align(lines, 1);

  std::vector<TableLine> layers = {{"layer", "kl_mean"}};
  for (size_t layer = 0; layer < fidelity.layers.size(); ++layer)
    layers.push_back({std::to_string(layer), fmt::format("{:.6f}", fidelity.layers[layer])});
  return align(lines, 1) + "\n" + align(layers, 1);
}

Value to_value(const Fidelity& fidelity) {
  Value::Map map = fidelity.description;
  Value::Map intervals;
  for (size_t i = 0; i < kFidelityMetricNames.size(); ++i) {
    const auto metric = static_cast<FidelityMetric>(i);
    map.emplace_back(kFidelityMetricNames[i], figure_of(fidelity, metric));
    const std::optional<Interval> bounds = bounds_of(fidelity, metric, kTwoSided95);
    intervals.emplace_back(
        kFidelityMetricNames[i],
        bounds ? Value::List{finite_or_null(bounds->low), finite_or_null(bounds->high)} : Value());
  }
  Value::List windows;
  for (const FidelityWindow& window : fidelity.windows) {
    windows.emplace_back(Value::Map{{"same_top", window.same_top},
                                    {"reference_loss", window.reference_loss},
                                    {"loss", window.loss},
                                    {"to_wrong", window.to_wrong},
                                    {"to_right", window.to_right},
                                    {"kl", Value::list_of(window.kl)}});
  }
  map.insert(map.end(), {{"ci95", std::move(intervals)},
                         {"perplexity", perplexity_of(fidelity, &FidelityWindow::loss)},
                         {"reference_perplexity", perplexity_of(fidelity, &FidelityWindow::reference_loss)},
                         {"flips_to_wrong", total_of(fidelity, &FidelityWindow::to_wrong)},
                         {"flips_to_right", total_of(fidelity, &FidelityWindow::to_right)},
                         {"positions", every_kl(fidelity).size()},
                         {"layers", Value::list_of(fidelity.layers)},
                         {"windows", std::move(windows)}});
  return map;
}

Fidelity read_fidelity(const std::filesystem::path& file) {
  constexpr const char* kMeasureAgain = "Delete it, and measure again.";
  const Field root = read_json_file(file);
  if (root.at("format").integer() > kRunFormat)
    throw root.at("format").error("a later version of assay wrote this", "Upgrade assay.");
  Fidelity fidelity{.layers = numbers_in(root.at("layers"))};
  for (const char* key :
       {"format", "assay", "finished", "model", "settings", "machine", "reference", "text"}) {
    if (const auto part = root.find(key)) fidelity.description.emplace_back(key, part->value());
  }
  for (const Field& window : root.at("windows").items()) {
    const auto count = [&](const char* key) { return window.at(key).count_between(0, INT32_MAX); };
    fidelity.windows.push_back({numbers_in(window.at("kl")), count("same_top"),
                                window.at("reference_loss").number(), window.at("loss").number(),
                                count("to_wrong"), count("to_right")});
    if (fidelity.windows.back().kl.empty()) throw window.error("this window has no positions", kMeasureAgain);
  }
  if (fidelity.windows.empty()) throw root.at("windows").error("there are no windows", kMeasureAgain);
  return fidelity;
}

}  // namespace assay
