#include "harness/cli/options.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"

namespace assay {
namespace {

size_t count_from(const Field& field, int least) { return field.count_between(least, INT32_MAX); }

// No shell has seen a path in a config file.
std::string path_from(const Field& field) {
  std::string path = field.text();
  if (path.starts_with("~/")) path.replace(0, 1, environment("HOME").value_or("~"));
  return path;
}

void set_suites(const Field& field, RunOptions& options) {
  options.suites.clear();
  for (const Field& suite : field.one_or_many()) options.suites.push_back(path_from(suite));
  options.suites_origin = field.place();
}

void set_data_folder(const Field& field, RunOptions& options) { options.suite.data = path_from(field); }

// auto, cpu, cuda or cuda:0,1.
void set_device(const Field& field, RunOptions& options) {
  const std::string text = field.text();
  constexpr std::string_view kListed = "cuda:";
  options.engine.gpus.clear();
  if (!text.starts_with(kListed)) {
    options.engine.device = static_cast<DeviceKind>(field.one_of({"auto", "cpu", "cuda"}));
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
  const size_t index = field.one_of({"auto", "fp32", "bf16", "fp16"});
  options.engine.precision = index == 0 ? std::nullopt : std::optional(static_cast<Element>(index - 1));
}

void set_generation(const Field& field, RunOptions& options) {
  std::string key = field.key();
  std::ranges::replace(key, '-', '_');
  options.suite.generation.set(key, field);
}

// A flag's value comes as text.
bool switch_from(const Field& field) {
  return field.value().is_text() ? field.one_of({"false", "true"}) == 1 : field.boolean();
}

// Far beyond any use, but within what the operating system will hand out.
constexpr int kMostThreads = 1024;
constexpr int kMostBatchTokens = 1 << 20;

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"model", "MODEL", OptionGroup::model, "A Hugging Face id (or id@revision), a folder, or a server's base URL",
           [](F field, O options) { options.model = path_from(field); }},
    Option{"suite", "S[,S]", OptionGroup::run, "Built-in names (name:subset), suite YAML files or data files",
           set_suites},
    Option{"out", "DIR", OptionGroup::out,
           "Where results go; an unfinished run there is continued [a new folder in runs/]",
           [](F field, O options) { options.out = path_from(field); }},

    Option{"outputs", "FILE", OptionGroup::run, R"(Score these lines of {"id", "outputs"}, with no model)", [](F field, O options) { options.suite.outputs = path_from(field); }},
    Option{"judge", "MODEL", OptionGroup::run, "The model that judges, in any form that --model takes", [](F field, O options) { options.judge = path_from(field); }},
    Option{"judge-name", "NAME", OptionGroup::run, "The judge's name on its server", [](F field, O options) { options.judge_name = field.text(); }},
    Option{"against", "RUN", OptionGroup::run, "A run, or a file of outputs, for a pairwise judge to compare with", [](F field, O options) { options.suite.against = path_from(field); }},
    Option{"sandbox", "KIND", OptionGroup::run, "bubblewrap, landlock, or none to run a model's code unconfined [auto]",
           [](F field, O options) { options.sandbox = static_cast<Isolation>(field.one_of({kIsolationNames.begin(), kIsolationNames.end()})); }},

    Option{"no-text", nullptr, OptionGroup::text, "Keep prompts and replies out of all that is written", [](F field, O options) { options.no_text = switch_from(field); }},

    Option{"policy", "FILE", OptionGroup::gate, "The checks, as YAML", [](F field, O options) { options.policy = path_from(field); }},
    Option{"baseline", "RUN", OptionGroup::gate, "The folder of the run to hold the candidate to", [](F field, O options) { options.baseline = path_from(field); }},
    Option{"candidate", "RUN", OptionGroup::gate, "The folder of the candidate's run; or give --model", [](F field, O options) { options.candidate = path_from(field); }},
    Option{"no-early-stop", nullptr, OptionGroup::gate, "With --model, run every item", [](F field, O options) { options.stops_early = !switch_from(field); }},

    Option{"data", "DIR", OptionGroup::suite, "Take datasets from this folder, and download none",
           set_data_folder},
    Option{"shots", "N", OptionGroup::suite, "Solved examples before each item [the suite's own count]",
           [](F field, O options) { options.suite.shots = count_from(field, 0); }},
    Option{"limit", "N", OptionGroup::suite, "Only the first N items of each subset",
           [](F field, O options) { options.suite.limit = count_from(field, 1); }},
    Option{"answer-format", "FORMAT", OptionGroup::suite,
           "How your file writes answers: letter, index (from 0), number (from 1) or text [auto]",
           [](F field, O options) { options.suite.answer_format = read_answer_format(field); }},
    Option{"generated-choices", nullptr, OptionGroup::suite, "Have the model write a letter for multiple choice", [](F field, O options) { options.suite.generated_choices = switch_from(field); }},

    Option{"chat", nullptr, OptionGroup::prompt, "Ask in the model's chat template", [](F field, O options) { options.suite.chat = switch_from(field); }},
    Option{"system", "TEXT", OptionGroup::prompt, "An instruction to put before every prompt", [](F field, O options) { options.suite.system = field.text(); }},

    Option{"seed", "N", OptionGroup::sampling, "Seeds the shots and sampling, or a gate's order of items [1234]", [](F field, O options) { options.suite.seed = count_from(field, 0); }},
    Option{"max-tokens", "N", OptionGroup::sampling, "The longest reply, thinking included [the suite's own, else 256]", set_generation},
    Option{"samples", "N", OptionGroup::sampling, "Replies to each prompt [1]", set_generation},
    Option{"temperature", "T", OptionGroup::sampling, "0 takes the likeliest token [0]", set_generation},
    Option{"top-k", "N", OptionGroup::sampling, "Draw from only the N likeliest tokens [all]", set_generation},
    Option{"top-p", "P", OptionGroup::sampling, "Draw from only the likeliest that hold this share [1]", set_generation},

    Option{"model-name", "NAME", OptionGroup::server, "The model's name on the server [its only one]", [](F field, O options) { options.server.model_name = field.text(); }},
    Option{"tokenizer", "MODEL", OptionGroup::server, "The server's tokenizer, so that tokens are sent and not text", [](F field, O options) { options.server.tokenizer = path_from(field); }},
    Option{"api", "API", OptionGroup::server, "Where plain prompts go: completions or chat [auto]",
           [](F field, O options) { options.server.api = static_cast<ServerApi>(field.one_of({"auto", "completions", "chat"})); }},
    Option{"timeout", "SECONDS", OptionGroup::server, "The longest silence to bear from a server [120]", [](F field, O options) { options.server.timeout_seconds = count_from(field, 1); }},
    Option{"retries", "N", OptionGroup::server, "Further tries of a request that failed [4]", [](F field, O options) { options.server.retries = field.count_between(0, 100); }},

    Option{"device", "DEVICE", OptionGroup::engine,
           "auto, cpu, cuda, or cuda:0,1; GPUs beyond --tp are replicas [auto]", set_device},
    Option{"precision", "P", OptionGroup::engine, "auto, fp32, bf16 or fp16 [fp32 on a CPU, bf16 on a GPU]",
           set_precision},
    Option{
        "tp", "N", OptionGroup::engine, "Ranks that share each layer, up to the query heads [1]",
        [](F field, O options) { options.engine.tensor_parallel = field.count_between(1, kMostThreads); }},
    Option{
        "collectives", "KIND", OptionGroup::engine,
        "nccl, or local for ranks as threads [nccl if each has a GPU of its own]",
        [](F field, O options) {
          options.engine.collectives = static_cast<CollectivesKind>(field.one_of({"auto", "nccl", "local"}));
        }},
    Option{"rank-timeout", "SECONDS", OptionGroup::engine,
           "How long a rank waits for the others through NCCL [120]",
           [](F field, O options) { options.engine.rank_timeout_seconds = count_from(field, 1); }},
    Option{"random-weights", nullptr, OptionGroup::engine,
           "Make the weights up from config.json; for speed, never for scores",
           [](F field, O options) { options.engine.random_weights = switch_from(field); }},
    Option{"isa", "SET", OptionGroup::engine,
           "Instruction set: avx512, avx2, neon or baseline [the best there is]",
           [](F field, O options) { options.engine.instruction_set = field.text(); }},
    Option{"max-length", "N", OptionGroup::engine, "A window shorter than the model's",
           [](F field, O options) { options.server.max_length = options.engine.max_length = count_from(field, 1); }},
    Option{"threads", "N", OptionGroup::engine, "Threads to compute with [every core]",
           [](F field, O options) { options.engine.threads = field.count_between(1, kMostThreads); }},
    Option{
        "batch-tokens", "N", OptionGroup::engine, "Tokens in one forward pass [384 on a CPU, 8192 on a GPU]",
        [](F field, O options) { options.engine.batch_tokens = field.count_between(1, kMostBatchTokens); }},
    Option{"cache-tokens", "N", OptionGroup::engine, "Size of the KV cache [the window and 32 batches]",
           [](F field, O options) { options.engine.cache_tokens = count_from(field, 1); }},

    Option{"prompt-tokens", "N", OptionGroup::load, "Tokens in each prompt [512]",
           [](F field, O options) { options.load.prompt_tokens = count_from(field, 1); }},
    Option{"output-tokens", "N", OptionGroup::load, "Tokens to decode after it [128]",
           [](F field, O options) { options.load.output_tokens = count_from(field, 1); }},
    Option{"requests", "N", OptionGroup::load, "Requests to time [8]",
           [](F field, O options) { options.load.requests = count_from(field, 1); }},
    Option{"concurrency", "N", OptionGroup::concurrency, "Requests under way at once [8 to a server, 1 in bench]", [](F field, O options) { options.server.concurrency = options.load.concurrency = field.count_between(1, kMostThreads); }},
};

// Keys are spelt as the flags are, with - or _.
void apply_all(const Field& settings, RunOptions& options) {
  std::vector<std::string> names(kOptions.size());
  for (size_t i = 0; i < kOptions.size(); ++i) names[i] = kOptions[i].name;
  for (const Field& setting : settings.members()) {
    std::string name = setting.key();
    std::ranges::replace(name, '_', '-');
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) throw setting.error("unknown key " + setting.name(), suggest(name, names));
    if (setting.value() == Value("")) throw setting.error(setting.name() + " is empty", "Give it a value.");
    if (!setting.value().is_null()) kOptions[index].apply(setting, options);
  }
}

}  // namespace

std::span<const Option> all_options() { return kOptions; }

RunOptions read_options(const GivenFlags& flags, const std::string& config_file) {
  RunOptions options;
  if (!config_file.empty()) apply_all(yaml_document(read_text_file(config_file), config_file), options);
  for (const auto& [name, values] : flags) {
    if (values.empty()) continue;
    // Suites add up; for the rest, the last one given holds.
    const Value value = name == "suite" ? Value::list_of(values) : Value(values.back());
    apply_all({Value::Map{{name, value}}, "--" + name, [](const auto& /*path*/) { return 0; }}, options);
  }
  return options;
}

}  // namespace assay
