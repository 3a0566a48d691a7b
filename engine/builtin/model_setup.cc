#include "engine/builtin/model_setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/log.h"
#include "base/machine.h"
#include "engine/formats/shipped.h"
#include "engine/platform/memory_budget.h"
#include "engine/quantize/calibration.h"
#include "engine/text/tokenizer_files.h"

namespace assay {
namespace {

// Enough to keep a few prompts warm from one submission to the next.
constexpr size_t kIdleTokens = 2048;
// Enough for the five shots of each of MMLU's 57 subjects.
constexpr size_t kKeptTokens = 49152;

EngineOptions checked(EngineOptions options) {
  check_recipe(options.quantization);
  if (options.random_weights && options.quantization.needs_text()) {
    throw bad_input({"--random-weights"}, "random weights cannot be calibrated",
                    "Leave out the flags that need --calibration. They hardly change the speed.");
  }
  if (!options.quantization.needs_text() && !options.quantization.calibration.empty())
    log_warning(
        "--calibration changes nothing here: it serves --quantizer, --smooth, --activation-scales and "
        "--keep-wide");
  return options;
}

Value chat_template_of(const ModelFiles& files) {
  if (const auto path = files.find("chat_template.jinja")) return read_file(*path);
  const auto listed = files.document_or_empty("tokenizer_config.json").find("chat_template");
  return listed ? listed->value() : Value();
}

void warn_of_other_template(const ModelFiles& adapter, const ModelFiles& model) {
  const Value own = chat_template_of(adapter);
  if (own.is_null() || own == chat_template_of(model)) return;
  log_warning(
      fmt::format("{} has a chat template of its own, but chats take that of {}. To use it, save it as "
                  "chat_template.jinja in a copy of the model.",
                  adapter.name(), model.name()));
}

}  // namespace

// The cheap checks come before the weights are downloaded.
ModelSetup::ModelSetup(const std::string& model, const EngineOptions& options)
    : options_(checked(options)),
      platform_(choose_platform(options)),
      source_(model, options.adapter, platform_->rounds_weights_to().value_or(Element::f32)),
      window_(choose_window()) {
  if (options.quantization.code && source_.is_quantized()) {
    log_warning(
        fmt::format("{} is quantized already. --precision {} decodes its weights and quantizes them anew.",
                    model, name_of(*options.quantization.code)));
  }
  if (options.quantization.code) quantize_for_budgeting();
  limits_ = choose_limits();
  speculation_ = Speculation(options);
  if (options.has_draft_model()) limits_ = choose_limits();
  if (options.random_weights) return;
  speculation_.expect_tokens_of(tokenizer_.emplace(source_.files()).plain(), source_.files().name());
  source_.open_checkpoint().warn_of_unused_weights();
  if (const auto& adapter = source_.adapter()) warn_of_other_template(adapter->files(), source_.files());
  limits_ = choose_limits();
  if (options.quantization.needs_text()) calibrate_on_text();
}

const ModelTokenizer& ModelSetup::tokenizer() const {
  if (tokenizer_) return *tokenizer_;
  throw bad_input({"--random-weights"}, "random weights give neither scores nor text",
                  "Use them to measure speed alone.");
}

size_t ModelSetup::threads() const { return options_.threads.value_or(usable_cores()); }

RankGroup::Starter ModelSetup::starter(size_t replica, size_t cache_tokens) const {
  return [=, this](const Seat& seat) { return platform_->start(source_, replica, seat, cache_tokens); };
}

size_t ModelSetup::choose_window() const {
  const size_t window = options_.max_length.value_or(architecture().window);
  if (window > architecture().window) {
    throw bad_input(
        {"--max-length"}, fmt::format("{} is more than the model's window", window),
        fmt::format("Ask for at most {}. If RoPE scaling has stretched it, raise max_position_embeddings.",
                    architecture().window));
  }
  return window;
}

SchedulerLimits ModelSetup::choose_limits() const {
  if (options_.tensor_parallel > most_ranks(architecture())) {
    throw bad_input({"--tp"},
                    fmt::format("{} ranks cannot share {} query heads", options_.tensor_parallel,
                                architecture().attention.heads),
                    fmt::format("Ask for at most {}.", most_ranks(architecture())));
  }
  // One full window, with room beside it for many streams that decode together.
  const size_t batch_tokens = platform_->batch_tokens();
  const size_t ample =
      window_ + kIdleTokens + 32 * batch_tokens + (options_.keeps_shared_prefixes ? kKeptTokens : 0);
  SchedulerLimits limits{.batch_tokens = batch_tokens,
                         .cache_tokens = budget_cache_tokens(source_, *platform_, options_.cache_tokens,
                                                             ample, speculation_.needs()),
                         .idle_tokens = kIdleTokens,
                         .keeps_shared_prefixes = options_.keeps_shared_prefixes,
                         .draft_tokens = options_.draft_tokens};
  if (const auto& rope = architecture().rope) limits.long_rope_after = rope->long_after;
  return limits;
}

// Layers are all of one size, so any may stand in for those that the scan will choose.
void ModelSetup::quantize_for_budgeting() {
  const Recipe& recipe = options_.quantization;
  const size_t layers = architecture().layers;
  std::set<size_t> wide(recipe.wide_layers.begin(), recipe.wide_layers.end());
  if (!wide.empty() && *wide.rbegin() >= layers)
    throw bad_input({"--wide-layers"}, fmt::format("there is no layer {}", *wide.rbegin()),
                    fmt::format("Name those from 0 to {}.", layers - 1));
  const size_t count = wide.size() + recipe.keep_wide;
  if (count >= layers) {
    throw bad_input({recipe.keep_wide > 0 ? "--keep-wide" : "--wide-layers"},
                    fmt::format("this leaves none of the {} layers to quantize", layers), "Keep fewer wide.");
  }
  for (size_t layer = 0; wide.size() < count; ++layer) wide.insert(layer);
  source_.quantize({recipe.scheme(), recipe.is_rotated(), {wide.begin(), wide.end()}});
}

void ModelSetup::calibrate_on_text() {
  const Recipe& recipe = options_.quantization;
  const WindowedText text = read_windows(recipe.calibration, tokenizer(), architecture().vocabulary, window_,
                                         recipe.calibration_windows);
  calibration_digest_ = text.sha256;
  const std::map<std::string, std::string> files = digests();
  ThreadPool pool(threads());
  source_.quantize(calibrate(source_, Value::Map(files.begin(), files.end()), recipe, text,
                             {cpu::choose_kernels(options_.instruction_set), pool}));
}

std::map<std::string, std::string> ModelSetup::digests() const {
  const ModelFiles& files = source_.files();
  std::vector<std::string> names;
  if (files.gguf() == nullptr) names = {"config.json"};
  if (const auto& checkpoint = source_.checkpoint()) {
    names.insert(names.end(), checkpoint->file_names().begin(), checkpoint->file_names().end());
    for (const std::string& name : prompt_files(files)) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (files.find("generation_config.json")) names.emplace_back("generation_config.json");
  }
  std::map<std::string, std::string> by_name;
  for (const std::string& name : names) by_name[name];
  ThreadPool(threads()).for_each(
      names.size(), [&](size_t i, size_t /*worker*/) { by_name.at(names[i]) = files.digest(names[i]); });
  if (const auto& adapter = source_.adapter()) {
    for (const char* name : {Adapter::kConfigFile, Adapter::kWeightsFile})
      by_name[name] = adapter->files().digest(name);
  }
  return by_name;
}

ModelIdentity ModelSetup::identity() const {
  ModelIdentity identity{.name = source_.files().name(),
                         .revision = source_.files().revision(),
                         .family = std::string(source_.family()),
                         .digests = digests(),
                         .tensor_parallel = options_.tensor_parallel,
                         .window = window_,
                         .vocabulary = architecture().vocabulary,
                         .replicas = replicas(),
                         .batch_tokens = limits_.batch_tokens,
                         .cache_tokens = limits_.cache_tokens};
  platform_->describe(identity);
  describe_precision(identity);
  return identity;
}

void ModelSetup::describe_precision(ModelIdentity& identity) const {
  identity.bits_per_weight = bits_per_weight(source_.whole().weights, platform_->rounds_weights_to());
  Value::Map& flags = identity.quantization = flags_of(options_.quantization);
  if (!source_.format().empty()) flags.emplace_back("checkpoint_format", source_.format());
  if (!options_.adapter.empty()) flags.emplace_back("adapter", options_.adapter);
  const std::vector<MatrixSource> matrices = source_.whole().weights.matrices();
  const bool needs_fp8 = std::ranges::any_of(matrices, [](const MatrixSource& matrix) {
    return matrix.narrowing && matrix.narrowing->scheme.code == Code::fp8;
  });
  if (is_imitated(source_.whole().weights) || (needs_fp8 && !platform_->multiplies_fp8()))
    identity.native_speed = false;
  if (options_.kv_cache) flags.emplace_back("kv_cache", name_of(*options_.kv_cache));
  const std::optional<Quantization>& quantization = source_.quantization();
  if (!quantization) return;
  identity.precision = name_of(quantization->scheme.code);
  const std::set<size_t> wide(quantization->wide_layers.begin(), quantization->wide_layers.end());
  if (!wide.empty()) flags.emplace_back("wide_layers", Value::list_of(wide));
  if (!options_.quantization.is_calibrated()) return;
  flags.emplace_back("calibration", options_.quantization.calibration);
  flags.emplace_back("calibration_sha256", calibration_digest_);
  // It is done on the host, whatever the device.
  if (identity.device != "cpu")
    flags.emplace_back("calibration_isa", cpu::choose_kernels(options_.instruction_set).instruction_set);
}

}  // namespace assay
