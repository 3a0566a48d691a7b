#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/field.h"
#include "harness/run/run_options.h"

namespace assay {

enum class OptionGroup {
  model,
  engine,
  server,
  concurrency,
  suite,
  prompt,
  sampling,
  run,
  sharing,
  out,
  load,
  text,
  gate,
  fidelity,
  guard,
  stage,
  audit,
  labelled,
  fit,
  serve,
  attribute,
  corpus,
  findings,
  rag,
  sheet,
  ratings,
  drift
};

// One table serves both the command line and --config, so the two cannot drift apart.
struct Option {
  const char* name;         // the flag without its dashes
  const char* placeholder;  // null for a switch
  OptionGroup group;
  const char* help;
  void (*apply)(const Field& value, RunOptions& options);
};

std::span<const Option> all_options();

// A key of a YAML file, spelt as its flag is, with - or _. If any groups are given, it must be of one of
// them.
void apply_option(const Field& setting, RunOptions& options, std::initializer_list<OptionGroup> groups = {});

// Flags by name, as they were typed; one that was repeated has several values.
using GivenFlags = std::map<std::string, std::vector<std::string>>;

// Reads the config file if one is named, and then the flags, which override it.
RunOptions read_options(const GivenFlags& flags, const std::string& config_file);

}  // namespace assay
