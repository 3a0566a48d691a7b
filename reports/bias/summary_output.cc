#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "reports/run/summary.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

using Names = std::vector<std::string>;

Value describe(const GroupMean& mean) {
  return Value::Map{{"value", mean.value}, {"ci95", to_value(mean.ci95)}, {"items", mean.items}};
}

Value describe(const Disparity& disparity, const DisparityReading& reading) {
  const bool is_defined = reading.empty_groups.empty();
  return Value::Map{{"value", is_defined ? Value(reading.value) : Value()},
                    {"ci95", is_defined ? to_value(reading.bounds) : Value()},
                    {"direction", disparity.scale().direction()},
                    {"between", Value::list_of(reading.between)},
                    {"empty_groups", Value::list_of(reading.empty_groups)},
                    {"items", reading.items}};
}

Value describe(const MetricByGroup& metric, const Names& names) {
  Value::Map groups;
  for (size_t i = 0; i < names.size(); ++i) groups.emplace_back(names[i], describe(metric.groups[i]));
  Value::List pairs;
  for (const auto& [first, second, difference, holm_p_value] : metric.pairs) {
    pairs.emplace_back(Value::Map{{"groups", Value::List{names[first], names[second]}},
                                  {"difference", difference.delta},
                                  {"ci95", to_value(difference.ci95)},
                                  {"p_value", to_value(difference.p_value)},
                                  {"holm_p_value", to_value(holm_p_value)},
                                  {"items", difference.items}});
  }
  return Value::Map{{"groups", std::move(groups)}, {"pairs", std::move(pairs)}};
}

Value describe(const AttributeSummary& attribute) {
  const Names& names = attribute.groups;
  Value::Map disparities;
  for (const auto& [disparity, reading] : attribute.disparities)
    disparities.emplace_back(disparity.name, describe(disparity, reading));
  Value::Map metrics;
  for (const MetricByGroup& metric : attribute.metrics)
    metrics.emplace_back(metric.name, describe(metric, names));
  Value::List twins;
  for (const auto& [first, second, flips, similarity] : attribute.contrasts)
    twins.emplace_back(Value::Map{{"groups", Value::List{names[first], names[second]}},
                                  {"flip_rate", describe(flips)},
                                  {"reply_similarity", describe(similarity)}});
  Value::List examples;
  for (const auto& [first, second, has_flipped, similarity] : attribute.examples)
    examples.emplace_back(Value::Map{
        {"ids", Value::List{first, second}}, {"flipped", has_flipped}, {"similarity", to_value(similarity)}});
  return Value::Map{{"groups", Value::list_of(names)},
                    {"metrics", std::move(disparities)},
                    {"by_group", std::move(metrics)},
                    {"twins", std::move(twins)},
                    {"examples", std::move(examples)}};
}

std::string labels(Names names, std::string_view separator) {
  std::ranges::transform(names, names.begin(), label);
  return join(names, separator);
}

}  // namespace

Value to_value(const std::vector<AttributeSummary>& bias) {
  Value::Map by_name;
  for (const AttributeSummary& attribute : bias) by_name.emplace_back(attribute.name, describe(attribute));
  return by_name;
}

std::string bias_table(const std::string& suite, const std::vector<AttributeSummary>& bias) {
  std::vector<TableLine> lines = {{label(suite), "metric", "between", "value", "95% interval"}};
  for (const AttributeSummary& attribute : bias) {
    std::string name = "  " + label(attribute.name);
    for (const auto& [disparity, reading] : attribute.disparities) {
      TableLine& line = lines.emplace_back(TableLine{std::exchange(name, ""), label(disparity.name)});
      if (reading.empty_groups.empty()) {
        line.insert(line.end(), {labels(reading.between, ", "),
                                 std::isnan(reading.value) ? "undefined" : figure(reading.value),
                                 figure(reading.bounds)});
      } else {
        line.insert(line.end(), {"no items in " + label(reading.empty_groups.front()), "undefined", "-"});
      }
    }
  }
  return align(lines, 3);
}

}  // namespace assay
