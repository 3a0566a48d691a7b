#include "reports/load/bench.h"

#include <cmath>

#include "reports/load/figures.h"
#include "reports/run/item_record.h"

namespace assay {
namespace {

// Counts stay whole numbers.
Value value_of(std::optional<double> number) {
  if (!number) return {};
  const bool whole = std::abs(*number) < 1e15 && *number == std::floor(*number);
  return whole ? Value(static_cast<int64_t>(*number)) : Value(*number);
}

Value value_of(const LoadPoint& point) {
  Value::Map map = to_value(point.load);
  map.emplace_back("price_per_hour", value_of(point.resources.price_per_hour));
  map.emplace_back("seconds", point.seconds());
  Value::Map intervals;
  for (const LoadFigure& figure : load_figures()) {
    map.emplace_back(figure.name, value_of(figure.of(point)));
    if (const std::optional<Interval> interval = interval_of(point, figure))
      intervals.emplace_back(figure.name, Value::List{interval->low, interval->high});
  }
  map.emplace_back("ci95", std::move(intervals));
  Value::List timings;
  for (const RequestTiming& timing : point.timings) timings.push_back(to_value(timing));
  map.emplace_back("timings", std::move(timings));
  return map;
}

RateSearch search_in(const Field& field) {
  RateSearch search{field.text_or("name", "")};
  if (const auto rate = field.find("max_rate")) search.max_rate = rate->number();
  if (const auto rate = field.find("failing_rate")) search.failing_rate = rate->number();
  return search;
}

}  // namespace

Value to_value(const Bench& bench) {
  Value::List searches;
  for (const RateSearch& search : bench.searches) {
    searches.emplace_back(Value::Map{{"name", search.load.empty() ? Value() : Value(search.load)},
                                     {"max_rate", value_of(search.max_rate)},
                                     {"failing_rate", value_of(search.failing_rate)}});
  }
  Value::List points;
  for (const LoadPoint& point : bench.points) points.push_back(value_of(point));
  Value::Map map = bench.description;
  map.emplace_back("native_speed", bench.native_speed);
  map.emplace_back("searches", std::move(searches));
  map.emplace_back("points", std::move(points));
  return map;
}

Bench read_bench(const std::filesystem::path& path) {
  std::error_code ignored;
  const Field file = read_json_file(is_directory(path, ignored) ? path / "bench.json" : path);
  expect_known_format(file);
  file.at("model").at("name").text();

  Bench bench{.native_speed = file.boolean_or("native_speed", true)};
  for (const auto& [key, value] : file.value().map()) {
    if (key != "native_speed" && key != "searches" && key != "points")
      bench.description.emplace_back(key, value);
  }
  for (const Field& point : file.at("points").items()) bench.points.push_back(point_in(point));
  if (bench.points.empty()) throw file.at("points").error("there are no points", "Run `assay bench` again.");
  if (const auto searches = file.find("searches")) {
    for (const Field& search : searches->items()) bench.searches.push_back(search_in(search));
  }
  return bench;
}

}  // namespace assay
