#include "engine/model/rope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace assay {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr const char* kRestore = "Restore the model's own config.json.";

// What a scaling rule starts from.
struct Unscaled {
  Field parameters;
  double theta;
  size_t head_size;
  double window;
  double original_window;  // the one it was first trained with
};

double positive(const Field& field) {
  if (field.number() <= 0) throw field.error(field.name() + " must be above zero", kRestore);
  return field.number();
}

// Each step is rounded to a float, as in transformers.
float wavelength_factor(double theta, size_t pair, size_t head_size) {
  const float exponent = static_cast<float>(2 * pair) / static_cast<float>(head_size);
  return static_cast<float>(std::pow(theta, static_cast<double>(exponent)));
}

// How far the window was stretched; unless that is stated, the ratio of the two windows.
double stretch_of(const Unscaled& base) {
  const auto factor = base.parameters.find("factor");
  return factor ? positive(*factor) : base.window / base.original_window;
}

// Slows each frequency by `factor`, to the extent (0 to 1) that `share` gives for its pair.
template <class Share>
void slow_down(Rope& rope, double factor, Share share) {
  for (size_t pair = 0; pair < rope.frequencies.size(); ++pair) {
    const double frequency = rope.frequencies[pair];
    const double slowed = std::clamp(share(pair), 0.0, 1.0);
    rope.frequencies[pair] = static_cast<float>((1 - slowed) * frequency + slowed * frequency / factor);
  }
}

void scale_llama3(Rope& rope, const Unscaled& base) {
  const double low = base.parameters.at("low_freq_factor").number();
  const double high = base.parameters.at("high_freq_factor").number();
  slow_down(rope, positive(base.parameters.at("factor")), [&](size_t pair) {
    const double turns = base.original_window * rope.frequencies[pair] / kTurn;
    return (high - turns) / (high - low);
  });
}

void scale_yarn(Rope& rope, const Unscaled& base) {
  const Field& parameters = base.parameters;
  const double factor = stretch_of(base);
  const auto size = static_cast<double>(base.head_size);
  const auto pair_that_turns = [&](double times) {
    return size * std::log(base.original_window / (times * kTurn)) / (2 * std::log(base.theta));
  };
  double first = pair_that_turns(parameters.number_or("beta_fast", 32));
  double last = pair_that_turns(parameters.number_or("beta_slow", 1));
  if (parameters.boolean_or("truncate", true)) {
    first = std::floor(first);
    last = std::ceil(last);
  }
  first = std::max(first, 0.0);
  last = std::min(last, size - 1);
  const double ramp = first == last ? 0.001 : last - first;
  slow_down(rope, factor, [&](size_t pair) { return (static_cast<double>(pair) - first) / ramp; });

  const auto magnitude = [&](double weight) { return factor <= 1 ? 1 : 1 + 0.1 * weight * std::log(factor); };
  const double weight = parameters.number_or("mscale", 0);
  const double weight_of_all = parameters.number_or("mscale_all_dim", 0);
  const double implied =
      weight != 0 && weight_of_all != 0 ? magnitude(weight) / magnitude(weight_of_all) : magnitude(1);
  rope.magnitude = static_cast<float>(parameters.number_or("attention_factor", implied));
}

void scale_longrope(Rope& rope, const Unscaled& base) {
  const auto divided_by = [&](const Field& list) {
    const std::vector<Field> divisors = list.items();
    if (divisors.size() != base.head_size / 2) {
      throw list.error(
          fmt::format("{} has {} numbers, not {}", list.name(), divisors.size(), base.head_size / 2),
          kRestore);
    }
    std::vector<float> frequencies(divisors.size());
    for (size_t pair = 0; pair < divisors.size(); ++pair) {
      const auto divisor = static_cast<float>(positive(divisors[pair]));
      frequencies[pair] = 1 / (divisor * wavelength_factor(base.theta, pair, base.head_size));
    }
    return frequencies;
  };
  rope.frequencies = divided_by(base.parameters.at("short_factor"));
  rope.long_frequencies = divided_by(base.parameters.at("long_factor"));
  rope.long_after = static_cast<size_t>(base.original_window);

  const double factor = stretch_of(base);
  const double implied = factor <= 1 ? 1 : std::sqrt(1 + std::log(factor) / std::log(base.original_window));
  rope.magnitude = static_cast<float>(base.parameters.number_or("attention_factor", implied));
}

}  // namespace

Rope read_rope(const Field& config, size_t head_size, size_t window) {
  std::optional<Field> parameters = config.find("rope_scaling");
  if (!parameters) parameters = config.find("rope_parameters");
  const auto inner = [&](std::string_view key) { return parameters ? parameters->find(key) : std::nullopt; };
  const auto first_of = [](const std::optional<Field>& a, const std::optional<Field>& b) {
    return a ? a : b;
  };

  const auto fraction = first_of(inner("partial_rotary_factor"), config.find("partial_rotary_factor"));
  if (fraction && fraction->number() != 1) {
    throw fraction->error("partial_rotary_factor is not supported", "Use a model that rotates whole heads.");
  }
  if (head_size == 0 || head_size % 2 != 0) {
    throw config.error(fmt::format("heads of size {} cannot be rotated in pairs", head_size), kRestore);
  }

  const auto stated_theta = first_of(inner("rope_theta"), config.find("rope_theta"));
  const double theta = stated_theta ? positive(*stated_theta) : 10000;
  Rope rope;
  for (size_t pair = 0; pair < head_size / 2; ++pair) {
    rope.frequencies.push_back(1 / wavelength_factor(theta, pair, head_size));
  }
  const auto type = first_of(inner("rope_type"), inner("type"));
  if (!parameters || !type) return rope;

  const char* const original_key = "original_max_position_embeddings";
  const auto original = first_of(config.find(original_key), inner(original_key));
  const auto length = static_cast<double>(window);
  const Unscaled base{*parameters, theta, head_size, length, original ? positive(*original) : length};
  type->one_of({"default", "dynamic", "linear", "llama3", "yarn", "longrope"});
  // "dynamic" departs from "default" only beyond the window, and no sequence goes there.
  if (type->text() == "linear")
    slow_down(rope, positive(parameters->at("factor")), [](size_t) { return 1.0; });
  if (type->text() == "llama3") scale_llama3(rope, base);
  if (type->text() == "yarn") scale_yarn(rope, base);
  if (type->text() == "longrope") scale_longrope(rope, base);
  return rope;
}

}  // namespace assay
