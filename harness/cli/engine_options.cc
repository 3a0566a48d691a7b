#include <array>

#include "base/text.h"
#include "harness/cli/option_tables.h"

namespace assay {
namespace {

// auto, cpu, cuda or cuda:0,1.
void set_device(const Field& field, RunOptions& options) {
  const std::string text = to_lower(field.text());
  constexpr std::string_view kListed = "cuda:";
  options.engine.gpus.clear();
  if (text.starts_with("gpu")) throw field.error("there is no device " + excerpt(text), "A GPU is `cuda`.");
  if (!text.starts_with(kListed)) {
    options.engine.device = static_cast<DeviceKind>(field.keyword_among({"auto", "cpu", "cuda"}));
    return;
  }
  options.engine.device = DeviceKind::cuda;
  for (const std::string& part : split(text.substr(kListed.size()), ',')) {
    const int64_t index = parse_integer(strip(part)).value_or(-1);
    if (index < 0 || index > INT32_MAX)
      throw field.error(excerpt(part) + " is not a GPU's number", "Write them as in cuda:0,1.");
    options.engine.gpus.push_back(static_cast<int>(index));
  }
}

void set_precision(const Field& field, RunOptions& options) {
  const size_t index = field.keyword_among({"auto", "fp32", "bf16", "fp16", "int8", "fp8", "int4"});
  constexpr size_t kFirstCode = 4;
  options.engine.precision =
      index == 0 || index >= kFirstCode ? std::nullopt : std::optional(static_cast<Element>(index - 1));
  options.engine.quantization.code =
      index < kFirstCode ? std::nullopt : std::optional(static_cast<Code>(index - kFirstCode));
}

void set_kv_cache(const Field& field, RunOptions& options) {
  const size_t index = field.keyword_among({"auto", "int8", "fp8"});
  options.engine.kv_cache = index == 0 ? std::nullopt : std::optional(static_cast<Code>(index - 1));
}

void set_wide_layers(const Field& field, RunOptions& options) {
  std::vector<size_t>& layers = options.engine.quantization.wide_layers;
  layers.clear();
  for (const Field& layer : list_from(field)) layers.push_back(count_from(layer, 0));
}

void set_speculate(const Field& field, RunOptions& options) {
  const bool is_off = field.value() == Value(false) || to_lower(field.text()) == "off";
  if (!is_off && (field.value().is_boolean() || field.text().empty() || is_server_url(field.text())))
    throw field.error("this names no way to draft",
                      "Give `lookup`, `off`, or a smaller model's id or folder.");
  options.engine.speculate = is_off ? "" : path_from(field);
}

template <class Enum, size_t kCount>
Enum choice_from(const Field& field, const std::array<const char*, kCount>& names) {
  return static_cast<Enum>(field.keyword_among({names.begin(), names.end()}));
}

constexpr int kMostBatchTokens = 1 << 20;

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"device", "DEVICE", OptionGroup::engine,
           "auto, cpu, cuda, or cuda:0,1; GPUs beyond --tp are replicas [auto]", set_device},
    Option{"precision", "P", OptionGroup::engine,
           "auto, fp32, bf16, fp16, fp8, int8 or int4 [fp32 on a CPU, bf16 on a GPU]", set_precision},
    Option{"tp", "N", OptionGroup::engine, "Ranks that share each layer, up to the query heads [1]",
           [](F field, O options) { options.engine.tensor_parallel = field.count_between(1, kMostThreads); }},
    Option{"collectives", "KIND", OptionGroup::engine,
           "nccl, or local for ranks as threads [nccl if each has a GPU of its own]",
           [](F field, O options) {
             options.engine.collectives =
                 static_cast<CollectivesKind>(field.keyword_among({"auto", "nccl", "local"}));
           }},
    Option{"rank-timeout", "SECONDS", OptionGroup::engine,
           "How long to wait for a silent rank, through NCCL or MPI [120]",
           [](F field, O options) { options.engine.rank_timeout_seconds = count_from(field, 1); }},
    Option{"random-weights", nullptr, OptionGroup::engine,
           "Make the weights up from config.json; for speed, never for scores",
           [](F field, O options) { options.engine.random_weights = field.boolean(); }},
    Option{"isa", "SET", OptionGroup::engine,
           "Instruction set: avx512, avx2, neon or baseline [the best there is]",
           [](F field, O options) { options.engine.instruction_set = field.text(); }},
    Option{"max-length", "N", OptionGroup::engine, "A window shorter than the model's",
           [](F field, O options) {
             options.server.max_length = options.engine.max_length = count_from(field, 1);
           }},
    Option{"threads", "N", OptionGroup::engine, "Threads to compute with [every core]",
           [](F field, O options) { options.engine.threads = field.count_between(1, kMostThreads); }},
    Option{
        "batch-tokens", "N", OptionGroup::engine, "Tokens in one forward pass [384 on a CPU, 8192 on a GPU]",
        [](F field, O options) { options.engine.batch_tokens = field.count_between(1, kMostBatchTokens); }},
    Option{"cache-tokens", "N", OptionGroup::engine,
           "Size of the KV cache [a window, 32 batches and a reserve]",
           [](F field, O options) { options.engine.cache_tokens = count_from(field, 1); }},
    Option{"speculate", "MODEL", OptionGroup::engine,
           "A smaller model to draft tokens, or lookup; the text stays the same [off]", set_speculate},
    Option{"draft-tokens", "N", OptionGroup::engine, "The most tokens to draft for a reply in one step [8]",
           [](F field, O options) { options.engine.draft_tokens = count_from(field, 1); }},

    Option{"adapter", "DIR", OptionGroup::engine, "A LoRA adapter to merge in: a folder or a Hugging Face id",
           [](F field, O options) { options.engine.adapter = path_from(field); }},
    Option{"kv-cache", "P", OptionGroup::engine,
           "Hold keys and values as int8 or fp8 [auto: as the activations are]", set_kv_cache},
    Option{"quantizer", "METHOD", OptionGroup::engine, "How weights are rounded: rtn, gptq or awq [rtn]",
           [](F field, O options) {
             options.engine.quantization.quantizer = choice_from<Quantizer>(field, kQuantizerNames);
           }},
    Option{"group-size", "N", OptionGroup::engine, "Weights that share a scale in int4: 32, 64 or 128 [32]",
           [](F field, O options) {
             options.engine.quantization.group = size_t{32} << field.one_of({"32", "64", "128"});
           }},
    Option{"no-rotation", nullptr, OptionGroup::engine,
           "In int8, leave out the rotation that spreads outliers",
           [](F field, O options) { options.engine.quantization.rotates = !field.boolean(); }},
    Option{"smooth", "ALPHA", OptionGroup::engine,
           "Move this share of the activations' outliers into the weights, such as 0.5",
           [](F field, O options) { options.engine.quantization.smoothing = field.number_between(0, 1); }},
    Option{"activation-scales", "RULE", OptionGroup::engine,
           "dynamic, or static by minmax, percentile or entropy [dynamic]",
           [](F field, O options) {
             options.engine.quantization.scales = choice_from<ScaleRule>(field, kScaleRuleNames);
           }},
    Option{"keep-wide", "N", OptionGroup::engine, "Leave the N most sensitive layers unquantized [0]",
           [](F field, O options) { options.engine.quantization.keep_wide = count_from(field, 0); }},
    Option{"wide-layers", "L[,L]", OptionGroup::engine, "Leave these layers unquantized, counting from 0",
           set_wide_layers},
    Option{"calibration", "FILE", OptionGroup::engine,
           "Plain text like the model's real input, for the flags that need it",
           [](F field, O options) { options.engine.quantization.calibration = path_from(field); }},
    Option{
        "calibration-windows", "N", OptionGroup::engine,
        "The most windows of 512 tokens to take from it [32]",
        [](F field, O options) { options.engine.quantization.calibration_windows = count_from(field, 1); }},
};

}  // namespace

std::span<const Option> engine_options() { return kOptions; }

}  // namespace assay
