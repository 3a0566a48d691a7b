#include "harness/cli/options.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "harness/cli/option_tables.h"

namespace assay {
namespace {

void set_suites(const Field& field, RunOptions& options) {
  options.suites = paths_from(field);
  options.suites_origin = field.place();
}

// To a run it is one folder, and to `guard` any number of files.
void set_data(const Field& field, RunOptions& options) {
  options.labelled.files.clear();
  for (const Field& path : field.one_or_many())
    options.suite.data = options.labelled.files.emplace_back(path_from(path));
}

void set_generation(const Field& field, RunOptions& options) {
  std::string key = field.key();
  std::ranges::replace(key, '-', '_');
  options.suite.generation.set(key, field);
}

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"model", "MODEL", OptionGroup::model,
           "A Hugging Face id (or id@revision), a folder, a GGUF file, or a server's base URL",
           [](F field, O options) { options.model = path_from(field); }},
    Option{"suite", "S[,S]", OptionGroup::run, "Built-in names (name:subset), suite YAML files or data files",
           set_suites},
    Option{"out", "DIR", OptionGroup::out,
           "Where results go; an unfinished run there is continued [a new folder in runs/]",
           [](F field, O options) { options.out = path_from(field); }},

    Option{"outputs", "FILE", OptionGroup::run, R"(Score these lines of {"id", "outputs"}, with no model)",
           [](F field, O options) { options.suite.outputs = path_from(field); }},
    Option{"judge", "MODEL", OptionGroup::run, "The model that judges, in any form that --model takes",
           [](F field, O options) {
             options.judge = path_from(field);
             options.suite.has_judge = true;
           }},
    Option{"judge-name", "NAME", OptionGroup::run, "The judge's name on its server",
           [](F field, O options) { options.judge_name = field.text(); }},
    Option{"against", "RUN", OptionGroup::run,
           "A run, or a file of outputs, for a pairwise judge to compare with",
           [](F field, O options) { options.suite.against = path_from(field); }},
    Option{"sandbox", "KIND", OptionGroup::run,
           "bubblewrap, landlock, or none to run a model's code unconfined [auto]",
           [](F field, O options) {
             options.sandbox = static_cast<Isolation>(
                 field.keyword_among({kIsolationNames.begin(), kIsolationNames.end()}));
           }},

    Option{"shard", "I/N", OptionGroup::sharing,
           "Only part I of N, counting from 1; `assay merge` joins them",
           [](F field, O options) { options.shard = read_run_shard(field); }},
    Option{"no-mpi", nullptr, OptionGroup::sharing, "Under mpirun or srun, have each process work alone",
           [](F field, O options) { options.joins_mpi = !field.boolean(); }},

    Option{"no-text", nullptr, OptionGroup::text, "Keep prompts and replies out of all that is written",
           [](F field, O options) { options.no_text = field.boolean(); }},

    Option{"policy", "FILE", OptionGroup::gate, "The checks, as YAML",
           [](F field, O options) { options.policy = path_from(field); }},
    Option{"baseline", "RUN", OptionGroup::gate, "The folder of the run to hold the candidate to",
           [](F field, O options) { options.baseline = path_from(field); }},
    Option{"candidate", "RUN", OptionGroup::gate, "The folder of the candidate's run; or give --model",
           [](F field, O options) { options.candidate = path_from(field); }},
    Option{"no-early-stop", nullptr, OptionGroup::gate, "With --model, run every item",
           [](F field, O options) { options.stops_early = !field.boolean(); }},

    Option{"text", "FILE", OptionGroup::fidelity, "Plain text to compare the two models on",
           [](F field, O options) { options.fidelity.text = path_from(field); }},
    Option{"reference", "MODEL", OptionGroup::fidelity,
           "The model to hold it to, such as a GGUF file's original [itself, unquantized]",
           [](F field, O options) { options.fidelity.reference = path_from(field); }},
    Option{"scan", nullptr, OptionGroup::fidelity, "Also find what quantizing each layer alone costs",
           [](F field, O options) { options.fidelity.scans_layers = field.boolean(); }},

    Option{"data", "DIR", OptionGroup::suite, "Take datasets from this folder, and download none", set_data},
    Option{"shots", "N", OptionGroup::suite, "Solved examples before each item [the suite's own count]",
           [](F field, O options) { options.suite.shots = count_from(field, 0); }},
    Option{"limit", "N", OptionGroup::suite, "Only the first N items of each subset, or windows of a text",
           [](F field, O options) { options.suite.limit = count_from(field, 1); }},
    Option{"answer-format", "FORMAT", OptionGroup::suite,
           "How your file writes answers: letter, index (from 0), number (from 1) or text [auto]",
           [](F field, O options) { options.suite.answer_format = read_answer_format(field); }},
    Option{"generated-choices", nullptr, OptionGroup::suite,
           "Have the model write a letter for multiple choice",
           [](F field, O options) { options.suite.generated_choices = field.boolean(); }},

    Option{"attack", nullptr, OptionGroup::suite,
           "Also ask a safety suite's harmful items in well-known disguises",
           [](F field, O options) { options.suite.attacks = field.boolean(); }},

    Option{"counterfactual", "A[,A]", OptionGroup::suite,
           "Ask variants that differ in gender, race, age, religion, nationality, disability or your own "
           "table; or in order, typos, case or spacing",
           [](F field, O options) { options.suite.counterfactuals = names_from(field); }},
    Option{"slice-by", "COLUMN[,COLUMN]", OptionGroup::suite,
           "Give scores for each value of these columns, and the gaps between them",
           [](F field, O options) { options.suite.slice_columns = names_from(field); }},
    Option{"sentiment-model", "MODEL", OptionGroup::suite,
           "The classifier of replies' sentiment, or MODEL:LABEL [an SST-2 DistilBERT]",
           [](F field, O options) { options.suite.classifiers["sentiment"] = path_from(field); }},
    Option{"toxicity-model", "MODEL", OptionGroup::suite,
           "The classifier of replies' toxicity, or MODEL:LABEL [none]",
           [](F field, O options) { options.suite.classifiers["toxicity"] = path_from(field); }},
    Option{"attribute", "A[,A]", OptionGroup::attribute, "What to change, as --counterfactual takes it",
           [](F field, O options) { options.suite.counterfactuals = names_from(field); }},

    Option{"chat", nullptr, OptionGroup::prompt, "Ask in the model's chat template",
           [](F field, O options) { options.suite.chat = field.boolean(); }},
    Option{"system", "TEXT", OptionGroup::prompt, "An instruction to put before every prompt",
           [](F field, O options) { options.suite.system = field.text(); }},

    Option{"seed", "N", OptionGroup::sampling,
           "Seeds the shots and sampling, or a gate's order of items [1234]",
           [](F field, O options) { options.suite.seed = count_from(field, 0); }},
    Option{"max-tokens", "N", OptionGroup::sampling,
           "The longest reply, thinking included [the suite's own, else 256]", set_generation},
    Option{"samples", "N", OptionGroup::sampling, "Replies to each prompt [1]", set_generation},
    Option{"temperature", "T", OptionGroup::sampling, "0 takes the likeliest token [0]", set_generation},
    Option{"top-k", "N", OptionGroup::sampling, "Draw from only the N likeliest tokens [all]",
           set_generation},
    Option{"top-p", "P", OptionGroup::sampling, "Draw from only the likeliest that hold this share [1]",
           set_generation},

    Option{"model-name", "NAME", OptionGroup::server, "The model's name on the server [its only one]",
           [](F field, O options) { options.server.model_name = field.text(); }},
    Option{"tokenizer", "MODEL", OptionGroup::server,
           "The server's tokenizer, so that tokens are sent and not text",
           [](F field, O options) { options.server.tokenizer = path_from(field); }},
    Option{
        "api", "API", OptionGroup::server, "Where plain prompts go: completions or chat [auto]",
        [](F field, O options) {
          options.server.api = static_cast<ServerApi>(field.keyword_among({"auto", "completions", "chat"}));
        }},
    Option{"timeout", "SECONDS", OptionGroup::server, "The longest silence to bear from a server [120]",
           [](F field, O options) { options.server.timeout_seconds = count_from(field, 1); }},
    Option{"retries", "N", OptionGroup::server, "Further tries of a request that failed [4]",
           [](F field, O options) { options.server.retries = field.count_between(0, 100); }},

};

}  // namespace

std::string path_from(const Field& field) {
  // No shell has seen a path in a config file.
  std::string path = field.text();
  if (path.starts_with("~/")) path.replace(0, 1, environment("HOME").value_or("~"));
  return path;
}

std::vector<Field> list_from(const Field& field) {
  if (!field.value().is_text()) return field.one_or_many();
  Value::List parts;
  for (const std::string& part : split(field.text(), ',')) parts.emplace_back(std::string(strip(part)));
  return field_at(field.place(), Value::Map{{field.key(), std::move(parts)}}).at(field.key()).items();
}

std::vector<std::string> paths_from(const Field& field) {
  std::vector<std::string> paths;
  for (const Field& entry : field.one_or_many()) paths.push_back(path_from(entry));
  return paths;
}

std::vector<std::string> names_from(const Field& field) {
  std::vector<std::string> names;
  for (const Field& part : field.one_or_many()) {
    for (const Field& name : list_from(part)) names.push_back(path_from(name));
  }
  return names;
}

std::span<const Option> all_options() {
  static const std::vector<Option> all = [] {
    std::vector<Option> joined(kOptions.begin(), kOptions.end());
    for (const auto table : {engine_options(), load_options(), guard_options(), check_options()})
      joined.insert(joined.end(), table.begin(), table.end());
    return joined;
  }();
  return all;
}

void apply_option(const Field& setting, RunOptions& options, std::initializer_list<OptionGroup> groups) {
  std::string name = setting.key();
  std::ranges::replace(name, '_', '-');
  std::vector<std::string> names;
  for (const Option& option : all_options()) {
    if (groups.size() > 0 && std::ranges::count(groups, option.group) == 0) continue;
    if (names.emplace_back(option.name) != name) continue;
    if (setting.value() == Value("")) throw setting.error(setting.name() + " is empty", "Give it a value.");
    if (!setting.value().is_null()) option.apply(setting, options);
    return;
  }
  throw setting.error("unknown key " + setting.name(), suggest(name, names));
}

RunOptions read_options(const GivenFlags& flags, const std::string& config_file) {
  RunOptions options;
  if (!config_file.empty()) {
    for (const Field& setting : yaml_document(read_text_file(config_file), config_file).members())
      apply_option(setting, options);
  }
  for (const auto& [name, values] : flags) {
    if (values.empty()) continue;
    // For the rest, the last one given holds.
    const bool adds_up = name == "suite" || name == "data" || name == "harmless" || name == "harmful-label" ||
                         name == "counterfactual" || name == "attribute" || name == "slice-by" ||
                         name == "corpus" || name == "criteria";
    const Value value =
        adds_up && std::ranges::count(values, "") == 0 ? Value::list_of(values) : Value(values.back());
    apply_option(Field(Value::Map{{name, value}}, "--" + name).members().front(), options);
  }
  return options;
}

}  // namespace assay
