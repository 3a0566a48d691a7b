#pragma once

#include <array>
#include <string>
#include <vector>

#include "reports/run/run.h"

namespace assay {

// A result file's settings have those of these that apply, under their flags' names.
inline constexpr std::array kQuantizationSettings = {
    "kv_cache",          "quantizer", "group_size",  "no_rotation", "smooth",
    "activation_scales", "keep_wide", "wide_layers", "calibration", "calibration_windows"};

// Something that was not the same in two runs, such as "model" or "precision". Both sides are short text.
struct Change {
  std::string what;
  std::string baseline;
  std::string candidate;
  bool is_noise = false;  // it changes last bits, so some flips may not be the model's doing
};

// Between two models as any result file describes them.
std::vector<Change> changes_between(const Value& baseline, const Value& candidate);
// All that may differ between runs that are compared.
std::vector<Change> changes_between(const Run& baseline, const Run& candidate);

// What may not, in a suite that both have: its shots, scorers and judge.
std::vector<Change> obstacles_between(const Run& baseline, const Run& candidate, const std::string& suite);

// Safe in a log.
std::string to_string(const Change& change);

}  // namespace assay
