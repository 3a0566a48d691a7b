// The only file that includes CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "base/ascii.h"
#include "base/log.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/completion.h"
#include "harness/cli/exit_codes.h"
#include "harness/cli/options.h"
#include "harness/version.h"

namespace assay {
namespace {

std::string path_of(const CLI::App& command) {
  return command.get_parent() == nullptr ? command.get_name()
                                         : path_of(*command.get_parent()) + " " + command.get_name();
}

CommandTree tree_of(const CLI::App& command) {
  CommandTree tree{command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames())
      (option->get_items_expected_max() == 0 ? tree.switches : tree.flags).push_back("--" + name);
  }
  for (const CLI::App* inner : command.get_subcommands({})) tree.commands.push_back(tree_of(*inner));
  return tree;
}

int exit_code_for(Decision decision) {
  return decision == Decision::pass ? kDone : decision == Decision::fail ? kGateFailed : kGateInconclusive;
}

class CommandLine {
 public:
  CommandLine() {
    using enum OptionGroup;
    app_.set_version_flag("--version", std::string("assay ") + version());
    app_.require_subcommand(0, 1);
    take_config(add(app_, "run", "Score a model on suites", run_command,
                    {model, run, out, sharing, text, suite, prompt, sampling, engine, server, concurrency,
                     OptionGroup::guard}));
    take_runs(add(app_, "merge", "Join the runs of --shard 1/N to N/N into one", merge_command, {out}),
              "Their folders, in any order");
    const auto gate_and_exit = [this](const RunOptions& options) {
      exit_code_ = exit_code_for(gate_command(options, flags_));
    };
    add(app_, "gate", "Decide by a policy whether a candidate may replace a baseline", gate_and_exit,
        {gate, model, out, text, prompt, engine, server, concurrency, OptionGroup::guard},
        {"suite", "data", "limit", "seed", "judge", "judge-name", "against", "sandbox", "text",
         "counterfactual", "slice-by", "sentiment-model", "toxicity-model"});
    take_runs(add(app_, "compare", "Compare runs with a baseline, item by item", compare_command,
                  {out, text, findings}),
              "The baseline's folder, and then the others'");
    take_runs(add(app_, "history", "Follow each metric across runs", history_command, {out, text}),
              "Their folders, oldest first");
    take_runs(add(app_, "report", "Write a run's report, CSV and model card, or one report of sweeps",
                  report_command, {out, text, findings}, {"policy", "baseline"}),
              "The run's folder, or those of the sweeps");

    add(app_, "tokenize", R"(Lines of {"text"} or {"messages"} to lines of {"ids"})", tokenize_command,
        {model});
    add(app_, "score", R"(Lines of {"context", "continuations"} to their log-likelihoods)", score_command,
        {model, prompt, engine, server, concurrency, OptionGroup::guard});
    add(app_, "generate", R"(Lines of {"prompt"} or {"messages"} to the model's replies)", generate_command,
        {model, prompt, sampling, engine, server, concurrency, OptionGroup::guard});

    add(app_, "counterfactual", R"(Lines of {"text"} to their variants, one for each group)",
        counterfactual_command, {attribute}, {"seed"});

    take_config(add(app_, "bench", "Measure latency and throughput under load", bench_command,
                    {model, out, load, concurrency, engine}, {"seed", "model-name", "api", "timeout"}));
    add(app_, "fidelity", "Measure how far a precision strays from the unquantized model", fidelity_command,
        {model, fidelity, out, engine}, {"limit"});
    add_sweep();
    add_guard();
    add_checks();
    take_config(add(app_, "serve", "Answer OpenAI's API, behind rails if asked, or guard another server",
                    serve_command, {model, OptionGroup::guard, serve, audit, engine},
                    {"model-name", "timeout", "judge", "judge-name"}));
    add(app_, "doctor", "Report this machine's devices, and check each GPU against the CPU", doctor_command,
        {});

    const auto print_script = [](const RunOptions& options) {
      std::cout << completion_script(options.runs.front());
    };
    add(app_, "completion", "Print the script that completes commands in a shell", print_script, {})
        .add_option("shell", runs_, "bash, zsh or fish")
        ->required()
        ->expected(1);

    CLI::App& suites = add(app_, "suites", "List, show, fetch or validate suites", list_suites_command, {});
    add(suites, "list", "List the built-in suites", list_suites_command, {});
    for (CLI::App* command : {&add(suites, "show", "Print a suite's YAML", show_suites_command, {}),
                              &add(suites, "fetch", "Download a suite's data into the cache, or into --data",
                                   fetch_suites_command, {suite}),
                              &add(suites, "validate", "Check a suite and its data, with no model",
                                   validate_suites_command, {suite, prompt, sampling})}) {
      command->add_option("suite,--suite", flags_["suite"], "Built-in names, suite YAML files or data files")
          ->required();
    }
  }

  // Returns the exit code.
  int run(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    if (argc > 1 && words[1] == "__complete") {
      for (const std::string& word : completions(tree_of(app_), std::span(words).subspan(2)))
        std::cout << word << '\n';
      return kDone;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ExtrasError&) {
      throw unknown_argument(app_.remaining(true).front());
    } catch (const CLI::ParseError& error) {
      throw bad_input({}, error.what(), "See `" + path_of(chosen()) + " --help`.");
    }
    if (&chosen() == &app_) throw bad_input({}, "no command was given", "See `assay --help`.");
    refuse_swallowed_flags(words);

    RunOptions options = read_options(flags_, config_file_);
    options.runs = runs_;
    if (options.model.empty() && !options.suite.outputs && chosen().get_name() != "gate" &&
        chosen().get_option_no_throw("--model") != nullptr) {
      throw bad_input({}, "no model was given",
                      "Add --model with a Hugging Face id, a folder or a server's URL.");
    }
    if (options.load.lists_concurrencies() && chosen().get_name() != "bench")
      throw bad_input({"--concurrency"}, "only `bench` takes a list", "Give one number.");
    actions_.at (&chosen())(options);
    return exit_code_;
  }

 private:
  using Action = std::function<void(const RunOptions&)>;

  void take_config(CLI::App& command) {
    command.add_option("--config", config_file_, "A YAML file of these options; flags override it")
        ->type_name("FILE");
  }

  void take_runs(CLI::App& command, const char* help) {
    command.add_option("runs", runs_, help)->required()->type_name("RUN");
  }

  void add_sweep() {
    using enum OptionGroup;
    const auto sweep = [this](const RunOptions& options) {
      sweep_command(options, flags_, matrix_file_, is_dry_run_);
    };
    CLI::App& command =
        add(app_, "sweep", "Measure a matrix of models, precisions and devices, and recommend a cell", sweep,
            {out, text, suite, prompt},
            {"policy", "seed", "judge", "judge-name", "sandbox", "threads", "batch-tokens", "max-length",
             "random-weights", "speculate", "draft-tokens"});
    command.add_option("file", matrix_file_, "The matrix, as YAML")->required()->type_name("FILE");
    command.add_flag("--dry-run", is_dry_run_, "Check everything and show the plan, but measure nothing");
  }

  void add_guard() {
    using enum OptionGroup;
    const auto passing = [this](bool (*test)(const RunOptions&)) {
      return [this, test](const RunOptions& options) { exit_code_ = test(options) ? kDone : kGateFailed; };
    };
    const std::initializer_list<std::string_view> with_policy = {"policy", "judge",   "judge-name",
                                                                 "device", "threads", "isa"};
    CLI::App& parent = add_family("guard", "Apply, measure, train and audit guardrails");
    CLI::App& check = add(parent, "check", R"(Lines of {"text"} or {"messages"} to a policy's decisions)",
                          guard_check_command, {stage, audit}, with_policy);
    CLI::App& test = add(parent, "test", "Run the test cases that a policy holds",
                         passing(guard_test_command), {}, with_policy);
    CLI::App& eval = add(parent, "eval", "Measure what a policy misses, and what it wrongly blocks",
                         guard_eval_command, {stage, labelled, out, text},
                         {"policy", "data", "limit", "judge", "judge-name", "device", "threads", "isa"});
    CLI::App& train =
        add(parent, "fit", "Train a classifier on labelled texts, and write a policy that uses it",
            guard_fit_command, {stage, labelled, fit, out}, {"data", "seed", "device", "threads", "isa"});
    for (CLI::App* command : {&check, &test, &eval})
      command->get_option("--policy")
          ->description("pii, injection, default, a YAML file or a NeMo Guardrails folder");
    for (CLI::App* command : {&eval, &train})
      command->get_option("--data")->option_text("FILE")->description("Labelled texts; may be repeated");
    add(parent, "verify", "Find an edited or removed line in an audit log", passing(guard_verify_command), {},
        {"audit"})
        .add_option("file", runs_, "The log")
        ->expected(0, 1)
        ->type_name("FILE");
    add(parent, "import", "Print a NeMo Guardrails folder as a policy", guard_import_command, {})
        .add_option("folder", runs_, "The folder")
        ->required()
        ->expected(1)
        ->type_name("DIR");
  }

  void add_checks() {
    using enum OptionGroup;
    add(app_, "contamination", "Find a suite's items in a training corpus, and its duplicates",
        contamination_command, {corpus, out, text},
        {"suite", "data", "limit", "answer-format", "generated-choices", "threads"});

    CLI::App& answers = add(
        app_, "rag", "Score retrieval and answers apart, and lay each failure on one", rag_command,
        {rag, out, text},
        {"data", "limit", "slice-by", "judge", "judge-name", "encoder", "device", "threads", "concurrency"});
    answers.add_option("file", runs_, "Questions, retrieved passages and answers")->type_name("FILE");
    answers.get_option("--data")->option_text("FILE")->description("The same file, as a flag");
    answers.get_option("--slice-by")->description("Give scores for each value of these columns");
    answers.get_option("--encoder")
        ->description("Lets a paraphrase of the passages count as grounded [none]");

    CLI::App& review =
        add_family("review", "Have people rate outputs blind, and score runs by their ratings");
    CLI::App& blank = add(review, "export", "Write a shuffled sheet of outputs to rate, and its key",
                          review_export_command, {sheet, out}, {"limit", "seed"});
    take_runs(blank, "One or more runs' folders, or a comparison's");
    blank.get_option("--limit")->description("A random sample of N items [all]");
    blank.get_option("--seed")->description("Seeds the sample and the order [1234]");
    add(review, "import", "Turn filled sheets into scores, and measure their agreement",
        review_import_command, {ratings, out, text})
        .add_option("sheets", runs_, "One for each rater, who goes by the file's name")
        ->required()
        ->type_name("FILE");

    const auto drift_and_exit = [this](const RunOptions& options) {
      exit_code_ = exit_code_for(drift_command(options, flags_));
    };
    CLI::App& logs =
        add(app_, "drift", "Test two logs of traffic for changes of length, topic, refusals and blocks",
            drift_and_exit, {drift, out, text}, {"policy", "encoder", "device", "threads"});
    logs.add_option("logs", runs_, "The baseline's log, and then the candidate's")->type_name("FILE");
    logs.get_option("--encoder")->description("Tells topics by their meaning [by their words]");
  }

  // A command that only holds others.
  CLI::App& add_family(const char* name, const char* help) {
    const auto lacks_command = [name](const RunOptions& /*options*/) {
      throw bad_input({}, std::string("`") + name + "` needs a command",
                      std::string("See `assay ") + name + " --help`.");
    };
    return add(app_, name, help, lacks_command, {});
  }

  CLI::App& add(CLI::App& parent, const char* name, const char* help, Action action,
                std::initializer_list<OptionGroup> groups,
                std::initializer_list<std::string_view> also = {}) {
    CLI::App& command = *parent.add_subcommand(name, help);
    for (const Option& option : all_options()) {
      if (std::ranges::count(groups, option.group) + std::ranges::count(also, option.name) == 0) continue;
      const std::string flag = std::string("--") + option.name;
      std::vector<std::string>& values = flags_[option.name];
      if (option.placeholder == nullptr) {
        command.add_flag_callback(
            flag, [&values] { values = {"true"}; }, option.help);
      } else {
        command.add_option(flag, values, option.help)
            ->allow_extra_args(false)
            ->option_text(option.placeholder);
      }
    }
    actions_[&command] = std::move(action);
    return command;
  }

  const CLI::App& chosen() const {
    const CLI::App* command = &app_;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    return *command;
  }

  // An unset variable in a script leaves `--out --chat`, and CLI11 takes the second for the first's value.
  void refuse_swallowed_flags(const std::vector<std::string>& words) const {
    const std::vector<std::string> with_values = tree_of(chosen()).flags;
    for (size_t i = 1; i < words.size(); ++i) {
      if (std::ranges::count(with_values, words[i - 1]) > 0 && words[i].starts_with("--") &&
          chosen().get_option_no_throw(words[i]) != nullptr)
        throw bad_input({words[i - 1]}, "it is followed by " + words[i] + ", and has no value",
                        "Give it one.");
    }
  }

  Error unknown_argument(const std::string& argument) const {
    std::vector<std::string> known;
    for (const CLI::App* command : chosen().get_subcommands({})) known.push_back(command->get_name());
    for (const CLI::Option* option : chosen().get_options()) known.push_back(option->get_name());
    const bool is_lm_evals = argument == "--tasks" || (argument.starts_with("--") && is_among('_', argument));
    return bad_input(
        {}, "unknown argument " + excerpt(argument),
        (is_lm_evals ? "For lm-eval's flags, see docs/from-lm-eval.md. " : "") + suggest(argument, known));
  }

  CLI::App app_{
      "Evaluates language models: lm-evaluation-harness's scores, sooner, and the same bits every time.",
      "assay"};
  GivenFlags flags_;
  std::string config_file_;
  std::vector<std::string> runs_;
  std::string matrix_file_;
  bool is_dry_run_ = false;
  int exit_code_ = kDone;
  std::map<const CLI::App*, Action> actions_;
};

int run_program(int argc, char** argv) {
  // A limit on a file's size is then an error like a full disk, and not a silent death.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
  try {
    const int exit_code = CommandLine().run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw run_failure({"standard output"}, "cannot write it", "Check where it is redirected to.");
    }
    return exit_code;
  } catch (const std::exception& failure) {
    log_error(failure.what());
    return exit_code_of(failure);
  }
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) { return assay::run_program(argc, argv); }
