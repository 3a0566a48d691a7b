#include "engine/quantize/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kUsualGroup = 32;

struct Demand {
  bool is_made;
  const char* flag;
  std::vector<Code> codes;
  bool needs_text;
};

}  // namespace

Scheme Recipe::scheme() const { return {code.value(), code == Code::int4 ? group.value_or(kUsualGroup) : 0}; }

void check_recipe(const Recipe& recipe) {
  using enum Code;
  const std::vector<Demand> demands = {
      {recipe.quantizer == Quantizer::gptq, "--quantizer gptq", {int4, int8, fp8}, true},
      {recipe.quantizer == Quantizer::awq, "--quantizer awq", {int4}, true},
      {recipe.group.has_value(), "--group-size", {int4}, false},
      {!recipe.rotates, "--no-rotation", {int8}, false},
      {recipe.smoothing.has_value(), "--smooth", {int8, fp8}, true},
      {recipe.scales == ScaleRule::entropy, "--activation-scales entropy", {int8}, true},
      {recipe.scales != ScaleRule::dynamic, "--activation-scales", {int8, fp8}, true},
      {recipe.keep_wide > 0, "--keep-wide", {int4, int8, fp8}, true},
      {!recipe.wide_layers.empty(), "--wide-layers", {int4, int8, fp8}, false}};
  for (const Demand& demand : demands) {
    if (!demand.is_made) continue;
    if (std::ranges::count(demand.codes, recipe.code) == 0) {
      std::vector<std::string> names(demand.codes.size());
      std::ranges::transform(demand.codes, names.begin(), [](Code code) { return name_of(code); });
      throw bad_input({demand.flag}, "this does not go with the precision",
                      fmt::format("Leave it out, or use --precision {}.", join(names, " or ")));
    }
    if (demand.needs_text && recipe.calibration.empty()) {
      throw bad_input({demand.flag}, "this needs calibration text",
                      "Add --calibration with a plain text file that is like the model's real input.");
    }
  }
}

Value::Map flags_of(const Recipe& recipe) {
  Value::Map flags;
  if (recipe.quantizer != Quantizer::nearest)
    flags.emplace_back("quantizer", kQuantizerNames.at(static_cast<size_t>(recipe.quantizer)));
  if (recipe.group.value_or(kUsualGroup) != kUsualGroup)
    flags.emplace_back("group_size", recipe.scheme().group);
  if (!recipe.rotates) flags.emplace_back("no_rotation", true);
  if (recipe.smoothing) flags.emplace_back("smooth", *recipe.smoothing);
  if (recipe.scales != ScaleRule::dynamic)
    flags.emplace_back("activation_scales", kScaleRuleNames.at(static_cast<size_t>(recipe.scales)));
  if (recipe.is_calibrated()) flags.emplace_back("calibration_windows", recipe.calibration_windows);
  return flags;
}

}  // namespace assay
