#include "engine/formats/lora_settings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace assay {
namespace {

constexpr auto kHonoured = std::to_array<std::string_view>(
    {"r", "lora_alpha", "target_modules", "exclude_modules", "layers_to_transform", "layers_pattern",
     "rank_pattern", "alpha_pattern", "use_rslora", "use_dora", "fan_in_fan_out", "bias", "modules_to_save"});
// These matter only in training, or to PEFT itself.
constexpr auto kHarmless = std::to_array<std::string_view>(
    {"auto_mapping", "base_model_name_or_path", "enable_lora", "eva_config", "inference_mode",
     "init_lora_weights", "loftq_config", "lora_dropout", "megatron_core", "merge_weights", "peft_type",
     "peft_version", "qalora_group_size", "revision", "runtime_config", "task_type"});

bool is_set(const Value& value) {
  return !value.is_null() && value != Value(false) && value != Value(Value::Map()) &&
         value != Value(Value::List());
}

void expect_supported(const Field& config) {
  config.at("peft_type").one_of({"LORA"});
  if (const auto task = config.find("task_type")) task->one_of({"CAUSAL_LM"});
  // The others, such as PiSSA, also change the model's own weights.
  if (const auto start = config.find("init_lora_weights"); start && start->value().is_text())
    start->one_of({"gaussian", "eva", "orthogonal"});
  for (const Field& option : config.members()) {
    const std::string key = option.key();
    if (!is_set(option.value()) ||
        std::ranges::count(kHonoured, key) + std::ranges::count(kHarmless, key) > 0)
      continue;
    throw option.error("the adapter option " + excerpt(key) + " is not supported",
                       "Merge the adapter with PEFT's merge_and_unload. Supported: " +
                           join({kHonoured.begin(), kHonoured.end()}, ", ") + ".");
  }
}

}  // namespace

LoraSettings::LoraSettings(const Field& config)
    : alpha(config.number_or("lora_alpha", 8)),
      is_rank_stabilized(config.boolean_or("use_rslora", false)),
      is_dora(config.boolean_or("use_dora", false)) {
  expect_supported(config);
  const auto patterns = config.find("alpha_pattern");
  for (const Field& own : patterns ? patterns->members() : std::vector<Field>())
    alphas.emplace_back(Pattern(R"((?:.*\.)?(?:)" + own.key() + ")", own.place()), own.number());
}

float LoraSettings::scale_of(const std::string& module, size_t rank) const {
  constexpr std::string_view kWrapper = "base_model.model.";
  const std::string name = module.substr(module.starts_with(kWrapper) ? kWrapper.size() : 0);
  const auto own =
      std::ranges::find_if(alphas, [&](const auto& entry) { return entry.first.matches_all_of(name); });
  const auto size = static_cast<double>(rank);
  return static_cast<float>((own == alphas.end() ? alpha : own->second) /
                            (is_rank_stabilized ? std::sqrt(size) : size));
}

}  // namespace assay
