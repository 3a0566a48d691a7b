#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/value.h"
#include "metrics/metric.h"

namespace assay {

// How a model strays from a reference on the scored half of one window of text.
struct FidelityWindow {
  std::vector<double> kl;     // at each position, in nats
  size_t same_top = 0;        // positions where both find the same token likeliest
  double reference_loss = 0;  // the sum of -ln p(the text's next token)
  double loss = 0;
  // Positions where the likeliest token is the text's next for one of the two alone.
  size_t to_wrong = 0;
  size_t to_right = 0;
};

// fidelity.json.
struct Fidelity {
  Value::Map description;  // `format`, `model`, `settings`, `machine`, `reference` and `text`
  std::vector<FidelityWindow> windows;
  std::vector<double> layers;  // after a scan, the mean KL with each layer alone quantized
};

enum class FidelityMetric { kl_mean, kl_p99, top1_agreement, perplexity_ratio, flips };
inline constexpr std::array kFidelityMetricNames = {"kl_mean", "kl_p99", "top1_agreement", "perplexity_ratio",
                                                    "flips"};

double figure_of(const Fidelity& fidelity, FidelityMetric metric);

// Each end is one-sided at that confidence, and may be infinite. Neighbouring positions are alike, so the
// means take a window as one observation, and have no bounds from a single one.
std::optional<Interval> bounds_of(const Fidelity& fidelity, FidelityMetric metric, double confidence);

// For a terminal.
std::string fidelity_table(const Fidelity& fidelity);

Value to_value(const Fidelity& fidelity);
Fidelity read_fidelity(const std::filesystem::path& file);

}  // namespace assay
