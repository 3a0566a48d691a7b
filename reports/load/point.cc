#include "reports/load/point.h"

#include <algorithm>

namespace assay {
namespace {

using Reading = std::optional<double>;

RequestTiming timing_in(const Field& field, const Load& load) {
  const auto count = [&](const char* key, size_t asked) {
    const std::optional<Field> given = field.find(key);
    return given ? given->count_between(0, INT32_MAX) : asked;
  };
  RequestTiming timing{.sent = field.at("sent_s").number(), .error = field.text_or("error", "")};
  timing.scheduled = field.number_or("scheduled_s", timing.sent);
  if (timing.failed()) {
    timing.last_token = field.at("failed_s").number();
    return timing;
  }
  timing.first_token = field.at("first_token_s").number();
  timing.last_token = field.at("last_token_s").number();
  timing.prompt_tokens = count("prompt_tokens", load.prompt_tokens);
  timing.output_tokens = count("output_tokens", load.output_tokens);
  timing.cached_tokens = count("cached_tokens", 0);
  if (const std::optional<Field> gaps = field.find("gaps_ms")) {
    for (const Field& gap : gaps->items()) timing.gaps_ms.push_back(gap.number());
  }
  return timing;
}

Reading sum_of(Reading a, Reading b) { return a && b ? Reading(*a + *b) : std::nullopt; }

// What one took for so many seconds, and then the other.
Resources in_turn(const Resources& a, double a_seconds, const Resources& b, double b_seconds) {
  Resources both{.peak_memory_bytes = std::max(a.peak_memory_bytes, b.peak_memory_bytes),
                 .gpu_peak_memory_bytes = std::max(a.gpu_peak_memory_bytes, b.gpu_peak_memory_bytes),
                 .gpu_energy_joules = sum_of(a.gpu_energy_joules, b.gpu_energy_joules),
                 .price_per_hour = a.price_per_hour,
                 .tokens_drafted = sum_of(a.tokens_drafted, b.tokens_drafted),
                 .tokens_accepted = sum_of(a.tokens_accepted, b.tokens_accepted)};
  if (a.gpu_utilization && b.gpu_utilization) {
    both.gpu_utilization =
        (*a.gpu_utilization * a_seconds + *b.gpu_utilization * b_seconds) / (a_seconds + b_seconds);
  }
  return both;
}

}  // namespace

double LoadPoint::seconds() const {
  double end = 0;
  for (const RequestTiming& timing : timings) end = std::max(end, timing.last_token);
  return end;
}

Value to_value(const RequestTiming& timing) {
  Value::Map map = {{"scheduled_s", timing.scheduled}, {"sent_s", timing.sent}};
  if (timing.failed()) {
    map.insert(map.end(), {{"failed_s", timing.last_token}, {"error", timing.error}});
  } else {
    map.insert(map.end(), {{"first_token_s", timing.first_token},
                           {"last_token_s", timing.last_token},
                           {"prompt_tokens", timing.prompt_tokens},
                           {"cached_tokens", timing.cached_tokens},
                           {"output_tokens", timing.output_tokens},
                           {"gaps_ms", Value::list_of(timing.gaps_ms)}});
  }
  return map;
}

LoadPoint point_in(const Field& point) {
  const auto reading = [&](const char* key) {
    const std::optional<Field> field = point.find(key);
    return field ? Reading(field->number()) : std::nullopt;
  };
  LoadPoint read{
      .load = load_in(point),
      .resources = {reading("peak_memory_bytes"), reading("gpu_peak_memory_bytes"),
                    reading("gpu_utilization"), reading("gpu_energy_joules"), reading("price_per_hour"),
                    reading("tokens_drafted"), reading("tokens_accepted")}};
  for (const Field& timing : point.at("timings").items())
    read.timings.push_back(timing_in(timing, read.load));
  if (read.timings.empty())
    throw point.at("timings").error("a point has no timings", "Run `assay bench` again.");
  return read;
}

LoadPoint join_blocks(std::span<const LoadPoint> blocks) {
  LoadPoint joined = blocks.front();
  for (const LoadPoint& block : blocks.subspan(1)) {
    const double start = joined.seconds();
    joined.resources = in_turn(joined.resources, start, block.resources, block.seconds());
    for (RequestTiming timing : block.timings) {
      for (double* time : {&timing.scheduled, &timing.sent, &timing.first_token, &timing.last_token})
        *time += start;
      joined.timings.push_back(std::move(timing));
    }
  }
  joined.load.requests = joined.timings.size();
  return joined;
}

}  // namespace assay
