#include "engine/model/rope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/model/family.h"

namespace assay {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr const char* kRestore = "Restore the model's own config.json.";

// What a scaling rule starts from.
struct Unscaled {
  Field parameters;
  double theta;
  size_t width;  // of the part of a head that turns
  double window;
  double original_window;  // the one it was first trained with
};

// Each step is rounded to a float, as in transformers.
float wavelength_factor(double theta, size_t pair, size_t width) {
  const float exponent = static_cast<float>(2 * pair) / static_cast<float>(width);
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
  const auto size = static_cast<double>(base.width);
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
    if (divisors.size() != base.width / 2) {
      throw list.error(fmt::format("{} has {} numbers, not {}", list.name(), divisors.size(), base.width / 2),
                       kRestore);
    }
    std::vector<float> frequencies(divisors.size());
    for (size_t pair = 0; pair < divisors.size(); ++pair) {
      const auto divisor = static_cast<float>(positive(divisors[pair]));
      frequencies[pair] = 1 / (divisor * wavelength_factor(base.theta, pair, base.width));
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

using Entry = std::optional<Field>;

Entry first_of(const Entry& a, const Entry& b) { return a ? a : b; }
Entry inside(const Entry& map, std::string_view key) { return map ? map->find(key) : std::nullopt; }

bool is_keyed_by_layer_type(const Entry& map) {
  return inside(map, "full_attention") || inside(map, "sliding_attention");
}

// As much of the map as is about the dialect's layers.
Entry own_part(const Entry& map, const RopeDialect& dialect) {
  if (!is_keyed_by_layer_type(map)) return dialect.is_scaled ? map : std::nullopt;
  return inside(map, dialect.layers == LayerType::full ? "full_attention" : "sliding_attention");
}

size_t rotated_width(const Field& config, const Entry& parameters, size_t head_size,
                     const RopeDialect& dialect) {
  size_t width = head_size;
  const Entry fraction =
      first_of(inside(parameters, "partial_rotary_factor"), config.find("partial_rotary_factor"));
  if (fraction && fraction->number() != 1) {
    if (!dialect.may_be_partial) {
      throw fraction->error("partial_rotary_factor is not supported for this model_type",
                            "Use a phi3 model, or one that rotates whole heads.");
    }
    width = static_cast<size_t>(static_cast<double>(head_size) * fraction->number_between(0, 1));
  }
  if (width > 0 && width % 2 == 0) return width;
  throw config.error(fmt::format("{} elements of a head cannot be rotated in pairs", width), kRestore);
}

void scale(Rope& rope, const Field& type, const Unscaled& base, const RopeDialect& dialect) {
  const std::string name = type.text();
  if (name == "longrope" || (dialect.yarn_is_longrope && (name == "su" || name == "yarn")))
    return scale_longrope(rope, base);
  type.one_of({"default", "dynamic", "linear", "llama3", "yarn", "longrope"});
  // "dynamic" departs from "default" only beyond the window, and no sequence goes there.
  if (name == "linear") slow_down(rope, positive(base.parameters.at("factor")), [](size_t) { return 1.0; });
  if (name == "llama3") scale_llama3(rope, base);
  if (name == "yarn") scale_yarn(rope, base);
}

// A sequence is long or short for all its layers, so a rope that does not care gets the same frequencies
// twice.
void share_long_after(const Field& config, Rope& rope, const Rope& other) {
  if (other.long_frequencies.empty() || rope.long_after == other.long_after) return;
  if (!rope.long_frequencies.empty()) {
    throw config.error("the two types of layer differ in original_max_position_embeddings",
                       "Use a model whose layers all change their LongRoPE factors at one length.");
  }
  rope.long_frequencies = rope.frequencies;
  rope.long_after = other.long_after;
}

}  // namespace

Rope read_rope(const Field& config, size_t head_size, size_t window, const RopeDialect& dialect) {
  const Entry newer = own_part(config.find("rope_parameters"), dialect);
  const Entry parameters = first_of(own_part(config.find("rope_scaling"), dialect), newer);
  const size_t width = rotated_width(config, parameters, head_size, dialect);

  // Scaling replaces plain `rope_parameters`, but only amends those that are keyed by layer type.
  Entry stated_theta = inside(parameters, "rope_theta");
  if (is_keyed_by_layer_type(config.find("rope_parameters")))
    stated_theta = first_of(stated_theta, inside(newer, "rope_theta"));
  stated_theta = first_of(stated_theta, config.find(dialect.theta_key));
  const double theta = stated_theta ? positive(*stated_theta) : dialect.theta;
  Rope rope;
  for (size_t pair = 0; pair < width / 2; ++pair) {
    rope.frequencies.push_back(1 / wavelength_factor(theta, pair, width));
  }
  const Entry type = first_of(inside(parameters, "rope_type"), inside(parameters, "type"));
  if (!parameters || !type) return rope;

  const char* const original_key = "original_max_position_embeddings";
  Entry original = config.find(original_key);
  if (!original && !dialect.original_window) original = parameters->find(original_key);
  const auto length = static_cast<double>(window);
  scale(rope, *type,
        {*parameters, theta, width, length,
         original ? positive(*original) : dialect.original_window.value_or(length)},
        dialect);
  return rope;
}

void read_ropes(const Field& config, const RopeDialect& full, RopeDialect sliding, Architecture& model) {
  Rope& rope = model.rope.emplace(read_rope(config, model.attention.head_size, model.window, full));
  if (model.layer_types.empty()) return;
  sliding.layers = LayerType::sliding;
  Rope other = read_rope(config, model.attention.head_size, model.window, sliding);
  share_long_after(config, rope, other);
  share_long_after(config, other, rope);
  if (other != rope) model.sliding_rope = std::move(other);
}

}  // namespace assay
