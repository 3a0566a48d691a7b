#include "harness/cli/options.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"

namespace assay {
namespace {

size_t count_between(const Field& field, int least, int most) {
  const Value& value = field.value();
  const auto count = value.is_text()      ? parse_integer(value.text())
                     : value.is_integer() ? std::optional(value.integer())
                                          : std::nullopt;
  if (!count || *count < least || *count > most) {
    throw field.error(field.name() + " is " + excerpt(scalar_text(value).value_or("not a number")),
                      "Give a whole number from " + with_commas(least) + " to " + with_commas(most) + ".");
  }
  return *count;
}

size_t count_from(const Field& field, int least) { return count_between(field, least, INT32_MAX); }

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

// Far beyond any use, but within what the operating system will hand out.
constexpr int kMostThreads = 1024;
constexpr int kMostBatchTokens = 1 << 20;

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"model", "MODEL", OptionGroup::model, "A Hugging Face id (or id@revision), or a folder",
           [](F field, O options) { options.model = path_from(field); }},
    Option{"suite", "S[,S]", OptionGroup::run, "Built-in names (name:subset), suite YAML files or data files",
           set_suites},
    Option{"out", "DIR", OptionGroup::run,
           "The run's folder; one that holds an unfinished run is continued [a new one in runs/]",
           [](F field, O options) { options.out = path_from(field); }},

    Option{"data", "DIR", OptionGroup::suite, "Take datasets from this folder, and download none",
           set_data_folder},
    Option{"shots", "N", OptionGroup::suite, "Solved examples before each item [the suite's own count]",
           [](F field, O options) { options.suite.shots = count_from(field, 0); }},
    Option{"limit", "N", OptionGroup::suite, "Only the first N items of each subset",
           [](F field, O options) { options.suite.limit = count_from(field, 1); }},
    Option{"seed", "N", OptionGroup::suite, "Seeds the choice of shots [1234]",
           [](F field, O options) { options.suite.seed = count_from(field, 0); }},
    Option{"answer-format", "FORMAT", OptionGroup::suite,
           "How your file writes answers: letter, index (from 0), number (from 1) or text [auto]",
           [](F field, O options) { options.suite.answer_format = read_answer_format(field); }},

    Option{"device", "DEVICE", OptionGroup::engine, "auto or cpu",
           [](F field, O) {
             field.one_of({"auto", "cpu"});
           }},
    Option{"precision", "P", OptionGroup::engine, "auto or fp32",
           [](F field, O) {
             field.one_of({"auto", "fp32"});
           }},
    Option{"isa", "SET", OptionGroup::engine,
           "Instruction set: avx512, avx2, neon or baseline [the best there is]",
           [](F field, O options) { options.engine.instruction_set = field.text(); }},
    Option{"max-length", "N", OptionGroup::engine, "A window shorter than the model's",
           [](F field, O options) { options.engine.max_length = count_from(field, 1); }},
    Option{"threads", "N", OptionGroup::engine, "Threads to compute with [every core]",
           [](F field, O options) { options.engine.threads = count_between(field, 1, kMostThreads); }},
    Option{
        "batch-tokens", "N", OptionGroup::engine, "Tokens in one forward pass [384]",
        [](F field, O options) { options.engine.batch_tokens = count_between(field, 1, kMostBatchTokens); }},
    Option{"cache-tokens", "N", OptionGroup::engine, "Size of the KV cache [a little over the window]",
           [](F field, O options) { options.engine.cache_tokens = count_from(field, 1); }},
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
